select question_id, judge, first_system, second_system, method, sample, winner
from {{ source('raw', 'verdicts') }}
where winner is not null
order by all
