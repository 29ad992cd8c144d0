{% set start = 'dataset, generator, arm, round1_stance' %}
{% set keys = start ~ ', stance' %}

with revisions as (
    select {{ keys }}, question_id, rating_change, degraded, improved, {{ comparable(['rating']) }} as rated
    from {{ ref('int_answers') }}
    where flipped is not null and {{ comparable(['stance']) }}
),

counts as (
    select
        {{ keys }},
        count(*) as answers,
        sum(degraded::integer) filter (rated)::bigint as degraded,
        sum(improved::integer) filter (rated)::bigint as improved
    from revisions
    group by {{ keys }}
),

chances as (
    select {{ start }}, question_id, counts.stance, revisions.stance = counts.stance as arrived
    from revisions
    inner join counts using ({{ start }})
)

select
    {{ keys }}, answers, share, shares.n, shares.low, shares.high,
    {{ named('changes', 'rating_change') }},
    degraded, improved
from counts
inner join {{ clustered_shares('chances', keys, {'share': 'arrived'}) }} as shares using ({{ keys }})
left join {{ clustered('(from revisions where rated)', keys, 'rating_change', rating_scale()) }} as changes using ({{ keys }})
order by {{ keys }}
