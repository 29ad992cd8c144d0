select * from {{ ref('stg_rubrics') }}
order by scale != 'rating', rubric, level
