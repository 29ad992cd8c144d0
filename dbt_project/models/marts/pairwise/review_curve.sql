with ranked as (
    select *, count(*) over (partition by judge) as pairs from {{ ref('review_queue') }}
),

routed as (
    select
        judge, review_share,
        outcome = human_outcome as judge_agrees,
        {{ within_share('rank', 'pairs', 'review_share') }} as sent
    from ranked
    inner join {{ ref('pair_verdicts') }} using (question_id, judge, system_a, system_b, method)
    cross join (select step / 20 as review_share from range(21) as steps (step))
    where human_outcome is not null
)

select
    judge, review_share,
    count(*) filter (sent) as human_decided,
    {{ share('accuracy', 'sent or judge_agrees', first=true) }},
    {{ random_accuracy('judge_agrees', 'sent') }} as random_accuracy
from routed
group by judge, review_share
order by judge, review_share
