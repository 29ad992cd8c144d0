select * from {{ source('raw', 'pairwise_questions') }}
order by question_id
