with balanced as (
    select * from {{ ref('int_pair_margins') }}
    where shown_first = 'both' and all_samples and not withheld
    qualify (method = 'mec_bpc') = bool_or(method = 'mec_bpc') over (partition by judge)
)

select
    question_id, judge, system_a, system_b, method, entropy,
    abs(margin) as score_gap,
    -- Ids that are numbers sort as numbers.
    row_number() over (
        partition by judge
        order by entropy desc, score_gap, try_cast(question_id as bigint), question_id, system_a, system_b
    ) as rank,
    coalesce({{ within_share('rank', 'count(*) over (partition by judge)', setting('review_share')) }}, false) as queued,
    decision is not null as labelled
from balanced
left join {{ ref('int_human_outcomes') }} using (question_id, system_a, system_b)
order by judge, rank
