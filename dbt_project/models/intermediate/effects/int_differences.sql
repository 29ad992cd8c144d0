with differences as (
    select
        *,
        -- A pairwise score is a change from Round 1 already.
        scale = 'pairwise' and list_has_any(
            [of_arm, minus_arm], (select list(arm) from {{ ref('stg_arms') }} where role = 'first')
        ) as is_gain
    from {{ contrast_differences(ref('int_scores'), 'question_id, sample, judge') }}
)

select
    dataset, generator, scale, context, component, question_id, sample, judge, difference,
    {{ difference_bounds('of_score', 'minus_score') }},
    highest - if(is_gain, 0, lowest) as largest
from differences
inner join {{ ref('int_scales') }} using (scale)
