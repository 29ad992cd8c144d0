select
    dataset, question_id, generator, arm, judge, mode, with_reference, rating,
    case when rating is not null then coalesce(expected_rating, rating) end as expected_rating,
    probabilities,
    label_mass,
    coalesce(is_self, false) as is_self,
    coalesce(counted, false) as counted,
    call_key
from {{ source('raw', 'ratings') }}
left join {{ ref('panels') }} using (generator, judge)
order by dataset, question_id, generator, arm, judge, mode, with_reference
