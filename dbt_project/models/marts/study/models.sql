select * from {{ ref('stg_models') }}
order by name
