select * from {{ source('raw', 'answers') }}
