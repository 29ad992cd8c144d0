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
from {{ ref('int_claims') }}
inner join wording using (claim)
order by {{ subject }}
