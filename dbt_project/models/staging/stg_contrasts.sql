select * from {{ source('raw', 'contrasts') }}
