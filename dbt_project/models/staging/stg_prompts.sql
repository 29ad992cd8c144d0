select * from {{ source('raw', 'prompts') }}
