select * from {{ source('raw', 'stances') }}
