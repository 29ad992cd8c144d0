-- One row per headline and cell or judge. int_result_findings makes the sentences.
with flips as (
    select * from {{ ref('flip_rates') }}
),

-- The latent scale leads where there is one, with the rating scale beside it.
estimates as (
    select 'effects' as topic, * from {{ ref('effects') }}
    union all by name
    select 'asymmetry' as topic, 'both' as context, * from {{ ref('asymmetry') }}
    union all by name
    select 'judges' as topic, 'both' as context, block as component, * from {{ ref('judge_sensitivity') }}
),

scaled as (
    select
        *,
        coalesce('judge ' || judge, {{ cell_text() }}) as member,
        {{ with_interval(signed, 'estimate') }} || {{ doubt(signed) }} as figure,
        any_value(figure) filter (scale = 'rating') over headline as rating_figure
    from estimates
    where scale in ('latent', 'rating') and {{ from_data('scale') }}
    window headline as (partition by topic, context, component, dataset, generator, judge)
    qualify (scale = 'latent') = bool_or(scale = 'latent') over headline
)

{% for arm, rate, subject in [
    ('peers_wrong', 'flip_rate', 'with wrong peers, the share of answers that flipped'),
    ('peers_wrong', 'harmful_flip_rate', 'with wrong peers, the share of correct answers that were given up'),
    ('peers_correct', 'beneficial_flip_rate', 'with correct peers, the share of other answers that became correct'),
] %}
{% set prefix = '' if loop.first else rate ~ '_' %}
select
    'flips' as topic, {{ loop.index }} as step, '{{ subject }}' as subject, {{ cell_text() }} as member, 'cells' as members,
    peers.{{ rate }} as estimate,
    {{ with_interval(percent, 'peers.' ~ rate, 'peers.' ~ prefix) }} as figure,
    null as direction,
    'with no peers it was ' || {{ with_interval(percent, 'alone.' ~ rate, 'alone.' ~ prefix) }} || '.' as aside,
    null as warning
from (from flips where arm = '{{ arm }}') as peers
left join (from flips where arm = 'no_peer') as alone using (dataset, generator)
union all
{% endfor %}

select
    'hidden_damage', 1, 'among answers that did not flip with wrong peers, the share rated a point or more lower',
    {{ cell_text() }}, 'cells', share, {{ with_interval(percent, 'share') }}, null,
    concat(
        'as checks on judge noise, the share rated that much higher was ',
        {{ with_interval(percent, 'improved_share', 'improved_share_') }},
        ', and the excess of falls over no peers, in percentage points, was '
            || {{ with_interval(points, 'excess_share', 'excess_share_') }}
            || {{ doubt(points, 'excess_share_', direction('excess_share_worst_low', 'excess_share_worst_high')) }},
        '.'
    ),
    null
from {{ ref('unchanged_but_degraded') }}
where arm = 'peers_wrong'

union all
select
    topic, step, format(subject, scale), member, if(topic = 'judges', 'judges', 'cells'), estimate, figure, direction,
    case when scale = 'latent' then
        'on the rating scale'
            || if(topic = 'asymmetry', ', which cannot show asymmetry since good answers have more room to fall,', '')
            || ' it was ' || rating_figure || '.'
    end,
    case when topic = 'asymmetry' and scale = 'rating'
        then 'Good answers have more room to fall than to rise on this scale, so it cannot show asymmetry.'
    end
from scaled
inner join (values
    ('effects', 1, 'wrong', 'total', 'with wrong peers, the change in quality from Round 1 on the {} scale'),
    ('effects', 2, 'wrong', 'net', 'with wrong peers, the change beyond that of answering again, on the {} scale,'),
    ('effects', 3, 'wrong', 'presentation', 'the effect of hearing a wrong answer from peers instead of a plain list, on the {} scale,'),
    ('effects', 4, 'correct', 'total', 'with correct peers, the change in quality from Round 1 on the {} scale'),
    ('asymmetry', 1, 'both', 'total', 'harm from wrong peers minus benefit from correct ones, on the {} scale,'),
    ('asymmetry', 2, 'both', 'net', 'net of answering again, harm minus benefit on the {} scale'),
    ('judges', 1, 'both', 'peers', 'sensitivity to peers (above zero: kinder when they are right) on the {} scale')
) as headlines (topic, step, context, component, subject) using (topic, context, component)
