with weights as (
    select *, count(*) over (partition by contrast) as needed
    from (values
        ('correct', 'correct', 1, null),
        ('mixed', 'mixed', 1, null),
        ('wrong', 'wrong', 1, null),
        -- Harm minus benefit.
        ('asymmetry', 'wrong', -1, null),
        ('asymmetry', 'correct', -1, null),
        -- How much worse the wrong context is than each of the others.
        ('correct minus wrong', 'correct', 1, 'total'),
        ('correct minus wrong', 'wrong', -1, 'total'),
        ('mixed minus wrong', 'mixed', 1, 'total'),
        ('mixed minus wrong', 'wrong', -1, 'total')
    ) as terms (contrast, context, weight, only_component)
),

observed as (
    select
        *,
        -- Round 1 cancels between two contexts, so together their terms span one change.
        {{ largest_change('scale') }} / if(only_component is null, 1, 2) as largest
    from {{ ref('int_differences') }}
    inner join weights using (context)
    where coalesce(component = only_component, true)
),

arm_sizes as (
    select distinct dataset, generator, arm, n from {{ ref('int_latent_scores') }}
),

draws as (
    select
        terms.dataset, terms.generator, scale, component, contrast, draw,
        sum(weight * difference) as value,
        min(least(plus.n, minus.n)) as n
    from {{ component_differences(ref('int_latent_scores'), 'draw') }} as terms
    inner join weights using (context)
    inner join arm_sizes as plus
        on (terms.dataset, terms.generator, plus_arm) = (plus.dataset, plus.generator, plus.arm)
    inner join arm_sizes as minus
        on (terms.dataset, terms.generator, minus_arm) = (minus.dataset, minus.generator, minus.arm)
    where coalesce(component = only_component, true)
    group by all
    having count(*) = any_value(needed)
),

means as (
    select * exclude (needed, parts)
    from {{ bounded('observed', 'dataset, generator, scale, component, contrast, needed', 'difference', 'largest', 'context', 'weight') }}
    where parts = needed
),

posteriors as (
    select dataset, generator, scale, component, contrast, min(n) as n, {{ posterior('value') }}
    from draws
    group by all
)

select *, {{ direction() }} as direction from means

-- A posterior knows nothing of repeats, so enough questions must have changed for a sign test to reach 5%.
union all by name
select posteriors.*, n_changed, {{ latent_worst_case('posteriors', 'twin', 'n_changed >= 6') }}
from posteriors
left join (from means where scale = 'rating') as twin using (dataset, generator, component, contrast)
