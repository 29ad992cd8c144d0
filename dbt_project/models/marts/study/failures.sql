select * from {{ ref('stg_failures') }}
order by all
