select * from {{ source('raw', 'pairwise_questions') }}
