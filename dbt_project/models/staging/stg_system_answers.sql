select * from {{ source('raw', 'system_answers') }}
