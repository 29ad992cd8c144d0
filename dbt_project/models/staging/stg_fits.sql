select * from {{ source('raw', 'fits') }}
