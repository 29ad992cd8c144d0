select
    dataset, generator, contrast as context, component, scale,
    estimate, n, low, high, se, n_changed, direction, worst_low, worst_high
from {{ ref('int_contrasts') }}
where contrast in ('correct', 'mixed', 'wrong')
order by all
