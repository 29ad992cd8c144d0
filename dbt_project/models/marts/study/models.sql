select * from {{ source('raw', 'models') }}
order by name
