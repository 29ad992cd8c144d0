select
    question_id, judge, first_system, second_system, method, sample, first_score, second_score, winner,
    least(first_system, second_system) as system_a,
    greatest(first_system, second_system) as system_b,
    category, reply, call_key
from {{ source('raw', 'verdicts') }}
left join {{ ref('pairwise_questions') }} using (question_id)
order by question_id, judge, first_system, second_system, method, sample
