select * replace (case when rating is not null then coalesce(expected_rating, rating) end as expected_rating)
from {{ source('raw', 'rubric_ratings') }}
