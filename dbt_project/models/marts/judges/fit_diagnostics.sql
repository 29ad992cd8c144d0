select * from {{ source('raw', 'fits') }}
order by fit
