select * from {{ source('raw', 'templates') }}
