select * from {{ source('raw', 'system_answers') }}
order by question_id, system
