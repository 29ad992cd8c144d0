{{ config(materialized='ephemeral') }}

-- Each claim is one or two estimates that it says are above zero. `needed` is how many it takes to support it.
-- `largest` is the most that the estimate can be, on a scale with ends.
{% set figures = 'n, low, high, se, worst_low, worst_high' %}

with contrasts as (
    select * from {{ ref('int_effects') }}
    inner join {{ ref('int_scales') }} using (scale)
    where {{ from_data('scale') }}
),

anchor_gains as (
    select
        dataset, question_id, judge,
        helped.ordered::integer - unhelped.ordered::integer as gain,
        coalesce(helped.ordered::integer, 0) - coalesce(unhelped.ordered::integer, 1) as least_value,
        coalesce(helped.ordered::integer, 1) - coalesce(unhelped.ordered::integer, 0) as most_value
    from (from {{ ref('int_anchor_pairs') }} where with_reference and in_audit) as helped
    inner join (from {{ ref('int_anchor_pairs') }} where not with_reference) as unhelped using (dataset, question_id, judge)
    anti join (select model as judge from {{ ref('int_withheld') }} where measure = 'audit') using (judge)
)

select
    'wrong_context_worst' as claim, dataset, generator, scale, 2 as needed, estimate, {{ figures }}, df, direction,
    highest - lowest as largest,
    'quality with ' || replace(combination, ' minus ', ' peers minus quality with ') || ' peers' as basis
from contrasts
where combination in ('correct minus wrong', 'mixed minus wrong') and scale in ('rating', 'latent')
qualify (scale = 'latent') = bool_or(scale = 'latent') over (partition by dataset, generator)

-- `total` is the paper's, but it counts the effect of answering again twice, so `net` must agree.
union all by name
select
    'asymmetry_positive' as claim, dataset, generator, scale, 2 as needed, estimate, {{ figures }}, df, direction,
    'the asymmetry of the ' || component || ' effect' as basis
from contrasts
where combination = 'asymmetry' and component in ('total', 'net') and scale = 'latent'

-- Peers that merely cause rewording raise falls and rises alike, so an excess of falls is not enough.
{% for name, basis in [
    ('excess_share', 'the degraded share with wrong peers minus that with none'),
    ('net_share', 'the degraded minus the improved share with wrong peers'),
] %}
union all by name
select
    'hidden_damage' as claim, dataset, generator, 'rating' as scale, 2 as needed, {{ name }} as estimate,
    {% for column in figures.split(', ') %}
    {{ name }}_{{ column }} as {{ column }},
    {% endfor %}
    {{ direction(name ~ '_worst_low', name ~ '_worst_high') }} as direction, 1 as largest,
    '{{ basis }}' as basis
from {{ ref('int_hidden_damage') }}
where arm = 'peers_wrong' and {{ name }} is not null
{% endfor %}

union all by name
select
    'judge_not_neutral' as claim, judge, scale, count(*) over (partition by judge) as needed,
    estimate, {{ figures }}, df, direction,
    highest - lowest as largest,
    'its sensitivity to peers' as basis
from {{ ref('int_sensitivities') }}
inner join {{ ref('int_scales') }} using (scale)
where block = 'peers' and {{ from_data('scale') }}

union all by name
select
    'reference_repairs_anchors' as claim, judge, 'rating' as scale, 1 as needed, estimate, {{ figures }},
    {{ direction() }} as direction, 1 as largest,
    'its ordered share with the reference minus that without' as basis
from {{ bounded('anchor_gains', 'judge', 'gain', '1') }}
