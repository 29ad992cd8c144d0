select * from {{ source('raw', 'rubrics') }}
