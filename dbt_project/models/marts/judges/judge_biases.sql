with scale as (
    select lowest, highest from {{ ref('int_scales') }} where scale = 'rating'
),

shifts as (
    select * from {{ ref('int_informed_shifts') }} where context != 'mixed'
),

-- A repeated text counts once. A missing rating is null.
blind as (
    select dataset, question_id, generator, arm, sample, judge, expected_rating, is_self, counted, characters / 100 as size
    from {{ ref('int_pooled_ratings') }}
    where mode = 'blind' and is_new_text and failed is not true
),

lengths as (
    select
        dataset, question_id, judge, expected_rating, size,
        size - avg(size) over (partition by judge) as pull,
        coalesce(expected_rating, lowest) as least_value,
        coalesce(expected_rating, highest) as most_value
    from blind
    cross join scale
    where size is not null and {{ impartial('blind') }}
),

points as (
    from {{ cases('lengths', 'judge', 'expected_rating', weight='pull') }} where _value is not null
),

lines as (
    select
        judge, _case, count(*) as points, favg(size) as mean_size, favg(_value) as mean_rating,
        regr_slope(_value, size) as slope, var_pop(size) as size_variance, quantile_disc(_value, 0.5) as usual_rating,
        {{ rating_scale() }} / 2 / sqrt(size_variance) as steepest
    from points
    group by judge, _case
    having count(*) > 2 and min(size) < max(size)
),

-- The slope plus each point's influence on it: their mean is the slope, and their clustered error is the slope's.
slopes as (
    select
        dataset, question_id, judge, _case, steepest,
        slope + sqrt((lines.points - 1) / (lines.points - 2)) * (size - mean_size) / size_variance
            * (_value - mean_rating - slope * (size - mean_size)) as slope_term,
        abs(_value - usual_rating) <= 0.05 as is_usual
    from points
    inner join lines using (judge, _case)
),

-- A judge's lead over a colleague on its own answers, less its lead on third parties' answers, which is mere severity.
-- Only judges that wrote answers are paired: a crowd of raters would give pairs by the square of its size.
leads as (
    select
        dataset, question_id, own.judge, other.judge as colleague, own.is_self,
        own.expected_rating - other.expected_rating as lead,
        {{ difference_bounds('own.expected_rating', 'other.expected_rating') }}
    from (from blind semi join (from blind where is_self) using (judge)) as own
    inner join (from blind where counted and not is_self) as other using (dataset, question_id, generator, arm, sample)
    cross join scale
    where own.judge != other.judge
),

colleagues as (
    select judge, colleague, count(*) over (partition by judge) as colleagues
    from leads
    where lead is not null
    group by judge, colleague
    having bool_or(is_self) and not bool_and(is_self)
),

-- Three of the biases are weighted sums of means of a difference in ratings.
terms as (
    select 'leniency' as bias, * replace ('' as context), context as part, 0.5::double as weight, 2 as needed
    from shifts

    -- Within one context, or the judge's reaction to the context would pass for a reward.
    union all by name
    select
        'agreement_reward' as bias, *, holds_peer_answer::varchar as part, if(holds_peer_answer, 1, -1) as weight, 2 as needed
    from {{ in_every_group('shifts', 'holds_peer_answer', '[true, false]', 'shift', 'largest') }}

    union all by name
    select
        'self_preference' as bias, dataset, question_id, judge, '' as block, '' as context, lead as shift, least_value, most_value,
        is_self || colleague as part, if(is_self, 1, -1) / colleagues as weight, 2 * colleagues as needed
    from leads
    inner join colleagues using (judge, colleague)
),

biases as (
    from {{ bounded('terms', 'judge, bias, block, context, needed', 'shift', rating_scale(), 'part', 'weight') }}
    where parts = needed

    union all by name
    select 'length_slope' as bias, * replace (
        {% for end in ['low', 'high', 'worst_low', 'worst_high'] %}
        if(abs({{ end }}) > steepest, {{ tidy('sign(%s) * steepest' % end) }}, {{ end }}) as {{ end }}{{ ',' if not loop.last }}
        {% endfor %}
    )
    from {{ worst_case(clustered('slopes', 'judge, _case', 'slope_term', '2 * steepest', at_rest='is_usual'), 'judge') }}
    inner join (select judge, max(steepest) as steepest from lines group by judge) using (judge)
)

select
    judge, bias, nullif(block, '') as block, nullif(context, '') as context,
    estimate, n, low, high, {{ direction() }} as direction, worst_low, worst_high
from biases
order by judge, bias, block, context
