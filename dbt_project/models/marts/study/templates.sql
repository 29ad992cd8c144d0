select * from {{ source('raw', 'templates') }}
order by name
