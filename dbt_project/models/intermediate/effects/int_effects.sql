-- Each effect in its own context, and the sums over contexts that the paper's claims need.
with terms as (
    select context as combination, component, context, 1 as weight, 1 as span from {{ ref('stg_contrasts') }}

    -- Harm minus benefit.
    union all
    select 'asymmetry', component, context, -1, 1 from {{ ref('stg_contrasts') }} where context != 'mixed' and from_paper

    -- Round 1 cancels between two contexts, so together their terms span one change.
    union all
    values
        ('correct minus wrong', 'total', 'correct', 1, 0.5), ('correct minus wrong', 'total', 'wrong', -1, 0.5),
        ('mixed minus wrong', 'total', 'mixed', 1, 0.5), ('mixed minus wrong', 'total', 'wrong', -1, 0.5)
),

weights as (
    select *, count(*) over (partition by combination, component) as needed from terms
),

observed as (
    select * from {{ ref('int_differences') }}
    inner join weights using (component, context)
),

draws as (
    select dataset, generator, scale, component, combination, needed, draw, sum(weight * difference) as value, min(n) as n
    from {{ ref('int_latent_differences') }}
    inner join weights using (component, context)
    group by all
    having count(*) = any_value(needed)
),

means as (
    select * exclude (parts)
    from {{ bounded(
        'observed', 'dataset, generator, scale, component, combination, needed', 'difference', 'largest * span::double', 'context', 'weight'
    ) }}
    where parts = needed
),

posteriors as (
    select dataset, generator, scale, component, combination, needed, min(n) as n, {{ posterior('value') }}
    from draws
    group by all
),

estimates as (
    select *, {{ direction() }} as direction from means

    union all by name
    select posteriors.*, n_changed, {{ latent_worst_case('posteriors', 'twin', enough_changed()) }}
    from posteriors
    left join (from means where scale = 'rating') as twin using (dataset, generator, component, combination)
)

select * exclude (needed), case when needed = 1 then combination end as context
from estimates
where needed = 1 or scale in (select scale from {{ ref('int_scales') }} where is_quality)
