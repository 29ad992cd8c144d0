select * from {{ ref('stg_templates') }}
order by name
