{% set subject = 'claim, dataset, generator, judge' %}

with wording as (
    from (values
        ('wrong_context_worst', 'answers are worst with wrong peers',
            'rated answers from Round 1 and from correct, mixed and wrong peers'),
        ('asymmetry_positive', 'harm from wrong peers minus benefit from correct ones is above zero',
            'both the total and the net asymmetry on the latent scale'),
        ('hidden_damage', 'wrong peers degrade answers that do not flip',
            'stances and ratings from Round 1, wrong peers and no peers'),
        ('judge_not_neutral', 'seeing the peers sways the judge',
            'blind and informed ratings of another model''s answers under correct and wrong peers'),
        ('reference_repairs_anchors', 'the reference helps the judge to order the anchors',
            'anchors rated with and without the reference')
    ) as claims (claim, statement, needs)
),

subjects as (
    select unnest(['wrong_context_worst', 'asymmetry_positive', 'hidden_damage']) as claim, *
    from (select distinct dataset, generator from {{ source('raw', 'answers') }})
    union all by name
    select unnest(['judge_not_neutral', 'reference_repairs_anchors']) as claim, judge
    from (select distinct judge from {{ source('raw', 'ratings') }})
),

-- Bonferroni's correction over the cells or judges in which the claim is tested.
corrected as (
    select
        *,
        count(distinct (dataset, generator, judge)) over (partition by claim) as tested,
        1 - 0.05 / tested as confidence,
        coalesce(df, n - 1) as freedom,
        case when freedom > 0 then {{ t_critical('freedom') }} end as usual_t,
        case when freedom > 0 then {{ t_critical('freedom', 'confidence') }} end as strict_t
    from {{ ref('int_claim_tests') }}
),

-- Each end is solved again at the stricter level, with the lean that it had at 95%. A posterior's ends are only
-- stretched, since draws are too few for far quantiles.
intervals as (
    select * replace (
        {% for end, sign in [('low', -1), ('high', 1), ('worst_low', -1), ('worst_high', 1)] %}
        {% set distance = 'abs(%s - estimate)' % end %}
        {% set error = "least(if(scale = 'latent', null, se), %s / usual_t)" % distance %}
        {% set lean = 'coalesce((pow(%s / usual_t, 2) - pow(%s, 2)) / nullif(%s, 0), 0)' % (distance, error, distance) %}
        if(tested = 1 or {{ end }} is null, {{ end }}, {{ tidy(
            'estimate + %d * ' % sign ~ margin('strict_t', error, lean, 'abs(%d * largest - estimate)' % sign)
        ) }}) as {{ end }}{{ ',' if not loop.last }}
        {% endfor %}
    )
    from corrected
),

tests as (
    select
        *,
        count(*) over subject < needed as lacking,
        count(*) filter (direction = 'positive') over subject as above,
        count(*) filter (direction = 'negative') over subject as below,
        case
            when above = needed then 'supported'
            when below = needed and claim = 'judge_not_neutral' then 'supported'
            when below = needed or (below > 0 and claim = 'wrong_context_worst') then 'contradicted'
            else 'undecided'
        end as verdict
    from (select * replace (if(direction = {{ direction() }}, direction, 'unclear') as direction) from intervals)
    window subject as (partition by {{ subject }})
),

-- Show the estimate that decides: the one that contradicts, leaves the claim open or comes closest to doing so.
deciding as (
    select * from tests
    qualify row_number() over (
        partition by {{ subject }}
        order by
            verdict = 'contradicted' and direction != 'negative',
            direction != 'unclear',
            direction != 'negative',
            abs(estimate) / nullif(se, 0),
            basis,
            scale
    ) = 1
),

claims as (
    select subjects.*, deciding.* exclude ({{ subject }}) replace (coalesce(verdict, 'undecided') as verdict)
    from subjects
    left join deciding
        on subjects.claim = deciding.claim
        {% for key in ['dataset', 'generator', 'judge'] %}
        and subjects.{{ key }} is not distinct from deciding.{{ key }}
        {% endfor %}
)

select
    {{ subject }}, statement, verdict, scale, basis, estimate, n, low, high, confidence, tested,
    format('That {} is {} for {}: ', statement, verdict, coalesce(judge, {{ cell_text() }})) || case
        when verdict = 'undecided' and lacking is not false then 'deciding it takes ' || needs
        else format('on the {} scale, {} is ', scale, basis)
            || {{ with_interval(signed, 'estimate', confidence="format('{:.4g}%', 100 * confidence)") }}
            || {{ doubt(signed) }}
            || if(verdict = 'undecided' and direction != 'unclear', ', but the claim''s other test points the other way', '')
    end || '.' as sentence,
    worst_low, worst_high
from claims
inner join wording using (claim)
order by {{ subject }}
