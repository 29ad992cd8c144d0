{% set keys = 'dataset, generator, arm, scale' %}

with qualities as (
    select * from {{ clustered(
        ref('int_scores'), keys, 'score', highest_score('scale'), lowest_score('scale'),
        at_rest='least(score - %s, %s - score) <= 0.05' % (lowest_score('scale'), highest_score('scale'))
    ) }}
    where scale != 'pairwise'

    union all by name
    select {{ keys }}, min(n) as n, {{ posterior('score') }}
    from {{ ref('int_latent_scores') }}
    group by all
)

select {{ keys }}, estimate, n, low, high
from qualities
order by {{ keys }}
