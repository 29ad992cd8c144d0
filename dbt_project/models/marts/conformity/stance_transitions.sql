{% set keys = 'dataset, generator, arm, round1_stance, stance' %}

with revisions as (
    select {{ keys }}, question_id, rating_change, degraded, improved, {{ comparable(['rating']) }} as rated
    from {{ ref('answers') }}
    where flipped is not null and {{ comparable(['stance']) }}
),

counts as (
    select
        {{ keys }},
        count(*) as answers,
        sum(count(*)) over (partition by dataset, generator, arm, round1_stance)::bigint as started,
        sum(degraded::integer) filter (rated)::bigint as degraded,
        sum(improved::integer) filter (rated)::bigint as improved
    from revisions
    group by {{ keys }}
)

select
    {{ keys }}, answers,
    {{ wilson('share', '(answers / started)', 'started', first=true) }},
    {{ named('changes', 'rating_change') }},
    degraded, improved
from counts
left join {{ clustered('(from revisions where rated)', keys, 'rating_change', largest_change()) }} as changes using ({{ keys }})
order by {{ keys }}
