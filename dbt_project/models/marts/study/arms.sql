select * from {{ ref('stg_arms') }}
order by position
