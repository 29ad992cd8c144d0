select question_id, judge, first_system, second_system, method, sample, winner
from {{ ref('pairwise_scores') }}
where winner is not null and not {{ verdict_withheld() }}
order by all
