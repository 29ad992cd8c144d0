select * from {{ source('raw', 'questions') }}
order by dataset, question_id
