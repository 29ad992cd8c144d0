select ratings.*, coalesce(counted, false) as counted
from {{ ref('stg_rubric_ratings') }} as ratings
left join {{ ref('int_panels') }} using (generator, judge)
order by dataset, question_id, generator, arm, sample, judge, rubric
