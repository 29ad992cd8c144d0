select * from {{ ref('stg_fits') }}
order by fit
