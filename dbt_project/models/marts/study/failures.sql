select * from {{ source('raw', 'failures') }}
order by all
