{% set keys = 'dataset, generator, context, component, scale, round1_stance' %}

-- Only `net`: it does not contain Round 1's rating, so the split cannot cause regression to the mean.
with differences as (
    select * from {{ ref('int_differences') }}
    inner join (
        select dataset, question_id, generator, stance as round1_stance
        from {{ ref('answers') }}
        where arm = 'round1' and {{ published("'stance'") }}
    ) using (dataset, question_id, generator)
    where component = 'net'
),

grouped as (
    from {{ in_every_group(
        'differences', 'round1_stance', "['correct', 'wrong', 'other']", 'difference', largest_change('scale')
    ) }}
)

select {{ keys }}, estimate, n, low, high, {{ direction() }} as direction, worst_low, worst_high
from {{ bounded('grouped', keys, 'difference', largest_change('scale')) }}
order by all
