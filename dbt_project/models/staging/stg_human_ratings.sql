select * from {{ source('raw', 'human_ratings') }}
