select * from {{ ref('stg_system_answers') }}
order by question_id, system
