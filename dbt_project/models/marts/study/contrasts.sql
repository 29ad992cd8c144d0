select * from {{ ref('stg_contrasts') }}
order by position
