select * from {{ source('raw', 'failures') }}
