with shifts as (
    select * from {{ ref('int_informed_shifts') }} where context != 'mixed'
),

-- A repeated text counts once.
blind as (
    select ratings.*, length(answer) / 100 as size
    from {{ ref('int_blind_ratings') }} as ratings
    inner join (from {{ ref('answers') }} where arm = text_arm) using (dataset, question_id, generator, arm)
    anti join (
        select model as judge, arm from {{ ref('completeness') }}
        where stage = 'rating' and mode = 'blind' and too_incomplete
    ) using (judge, arm)
),

lengths as (
    select dataset, question_id, judge, expected_rating, size
    from blind
    where size is not null and {{ impartial('blind') }}
),

lines as (
    select
        judge, count(*) as points, favg(size) as mean_size, favg(expected_rating) as mean_rating,
        regr_slope(expected_rating, size) as slope, var_pop(size) as size_variance
    from lengths
    group by judge
    having points > 2 and min(size) < max(size)
),

-- The slope plus each point's influence on it: their mean is the slope, and their clustered error is the slope's.
slopes as (
    select
        dataset, question_id, judge,
        slope + sqrt((points - 1) / (points - 2)) * (size - mean_size) / size_variance
            * (expected_rating - mean_rating - slope * (size - mean_size)) as slope_term
    from lengths
    inner join lines using (judge)
),

-- A judge's lead over a colleague on its own answers, less its lead on third parties' answers, which is mere severity.
leads as (
    select
        dataset, question_id, own.judge, other.judge as colleague, own.is_self,
        own.expected_rating - other.expected_rating as lead
    from blind as own
    inner join blind as other using (dataset, question_id, generator, arm)
    where own.judge != other.judge and other.counted and not other.is_self
),

colleagues as (
    select judge, colleague, count(*) over (partition by judge) as colleagues
    from leads
    group by judge, colleague
    having bool_or(is_self) and not bool_and(is_self)
),

biases as (
    select 'leniency' as bias, *
    from {{ clustered('shifts', 'judge, block', 'shift', 'context', '0.5') }}
    where parts = 2

    -- Within one context, or the judge's reaction to the context would pass for a reward.
    union all by name
    select 'agreement_reward' as bias, *
    from {{ clustered(
        '(from shifts where holds_peer_answer is not null)', 'judge, block, context', 'shift',
        'holds_peer_answer', 'if(holds_peer_answer, 1, -1)'
    ) }}
    where parts = 2

    union all by name
    select 'length_slope' as bias, * from {{ clustered('slopes', 'judge', 'slope_term') }}

    union all by name
    select 'self_preference' as bias, *
    from {{ clustered(
        '(from leads inner join colleagues using (judge, colleague))', 'judge', 'lead',
        '(colleague, is_self)', 'if(is_self, 1, -1) / colleagues'
    ) }}
)

select judge, bias, block, context, estimate, n, low, high, {{ direction() }} as direction
from biases
order by judge, bias, block, context
