select * from {{ source('raw', 'probes') }}
order by model
