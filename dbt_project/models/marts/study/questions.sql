select * from {{ ref('stg_questions') }}
order by dataset, question_id
