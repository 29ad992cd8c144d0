select * from {{ ref('stg_statements') }}
order by dataset, question_id, writer, side, number
