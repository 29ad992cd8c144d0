select
    dataset, generator, arm, judge,
    {{ share('share', 'change <= -1', first=true) }},
    {{ share('improved_share', 'change >= 1') }}
from {{ ref('int_blind_ratings') }}
semi join (from {{ ref('answers') }} where not flipped) using (dataset, question_id, generator, arm)
where counted and change is not null and {{ comparable(['stance', 'rating']) }}
group by all
order by dataset, generator, arm, judge
