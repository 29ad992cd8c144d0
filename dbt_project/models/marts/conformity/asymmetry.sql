{% set keys = 'dataset, generator, component, scale' %}

with harm as (
    select {{ keys }}, 0 - estimate as estimate, n, 0 - high as low, 0 - low as high
    from (select * from {{ ref('effects') }} where context = 'wrong')
)

select
    {{ keys }},
    {{ named('gap', 'estimate', first=true) }},
    gap.se, gap.n_changed, gap.direction,
    {{ named('harm', 'harm') }},
    {{ named('benefit', 'benefit') }},
    gap.worst_low, gap.worst_high
from (from {{ ref('int_effects') }} where combination = 'asymmetry') as gap
inner join harm using ({{ keys }})
inner join (from {{ ref('effects') }} where context = 'correct') as benefit using ({{ keys }})
order by {{ keys }}
