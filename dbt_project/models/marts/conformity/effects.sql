select
    dataset, generator, context, component, scale,
    estimate, n, low, high, se, n_changed, direction, worst_low, worst_high
from {{ ref('int_effects') }}
where context is not null
union all
select
    dataset, generator, context, component, 'people',
    estimate, n, low, high, se, n_changed, direction, worst_low, worst_high
from {{ ref('people_effects') }}
order by all
