select * from {{ source('raw', 'generators') }}
