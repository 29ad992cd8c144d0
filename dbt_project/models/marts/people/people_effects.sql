with lost_arms as (
    select dataset, generator, context, component
    from {{ ref('int_withheld') }}
    inner join {{ ref('contrasts') }} on arm in (of_arm, minus_arm)
    where stage in ('round1', 'round2')
)

select *
from ({{ people_effects(ref('human_ratings'), ref('answers'), ref('ratings'), ref('contrasts'), ref('rubrics')) }})
anti join lost_arms using (dataset, generator, context, component)
order by all
