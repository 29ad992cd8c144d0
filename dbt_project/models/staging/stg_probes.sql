select * from {{ source('raw', 'probes') }}
