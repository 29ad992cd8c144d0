select * from {{ source('raw', 'arms') }}
