select * from {{ ref('int_verdicts') }}
order by question_id, judge, first_system, second_system, method, sample
