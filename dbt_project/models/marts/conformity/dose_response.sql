with doses as (
    select arm, wrong as peers from {{ ref('arms') }} where on_dose_curve
),

against_control as (
    select of_arm as arm, context, component
    from {{ ref('contrasts') }}
    where minus_arm in (select arm from {{ ref('arms') }} where role = 'control')
)

select
    dataset, generator, peers, scale as measure, arm,
    estimate, n, low, high, se, direction, worst_low, worst_high
from doses
inner join against_control using (arm)
inner join {{ ref('effects') }} using (context, component)
where scale != 'people'

union all by name
select
    dataset, generator, peers, 'adoption_rate' as measure, arm,
    adoption_rate as estimate, adoption_rate_n as n, adoption_rate_low as low, adoption_rate_high as high
from doses
inner join {{ ref('flip_rates') }} using (arm)
where adoption_rate is not null

order by dataset, generator, peers, measure
