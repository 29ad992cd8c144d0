select * from {{ ref('stg_generators') }}
order by generator
