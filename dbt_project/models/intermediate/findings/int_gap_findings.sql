{% set judged = 'exists (from %s where counted)' % ref('panels') %}
{% set answered = 'exists (from %s)' % ref('answers') %}
{% set compared = 'exists (from %s)' % ref('pairwise_scores') %}
{% set audited = 'exists (from %s)' % ref('anchor_audit') %}
{% set unexplained = "not exists (from %s where not fit_enabled) and not exists (from %s where fit = '{}')"
    % (source('raw', 'settings'), ref('fit_diagnostics')) %}

-- What is absent from the results, and why.
with stages as (
    select
        model, stage, mode,
        {{ replies_text() }} as replies,
        sum(planned)::bigint as planned,
        sum(failed)::bigint as failed,
        bool_or(too_incomplete) as too_incomplete
    from {{ ref('completeness') }}
    group by all
),

withheld as (
    select model, stage, mode, {{ listed('among') }} as among, {{ listed('measure') }} as measures
    from {{ ref('withheld') }}
    group by all
),

gaps as (
    select
        stages.*, among, measures,
        format('{:,} of {}''s {:,} {}', failed, stages.model, planned, replies) as gap
    from stages
    left join withheld
        on (stages.model, stages.stage) = (withheld.model, withheld.stage) and stages.mode is not distinct from withheld.mode
    where failed > 0
)

select
    'problem' as level, 'withheld' as topic, 1 as step,
    format(
        '{} are missing or unreadable, over {:g}% of those in {}. '
        'The estimates that rest on them are withheld ({}); see the tables withheld and failures.',
        gap, 100 * {{ setting('missing_share') }}, among, measures
    ) as sentence
from gaps
where among is not null

union all
select
    'problem', 'failures', 1,
    gap || ' are missing or unreadable. Its figures cover only the rest, which may be the easier cases; see the table failures.'
from gaps
where among is null and too_incomplete

union all
select
    'problem', 'failures', 2,
    format(
        'The study is unfinished: the calls for {} have not been made. Run it again to make them.',
        {{ count_of('count(*)', 'result') }}
    )
from {{ ref('failures') }}
where reason = 'not run'
having count(*) > 0

union all
select
    'caveat', 'failures', 1,
    format(
        'Missing or unreadable, and left out of every figure: {}. See the tables completeness and failures.',
        {{ listed('gap') }}
    )
from gaps
where among is null and not too_incomplete
having count(*) > 0

union all
select
    'caveat', 'cut_off', 1,
    format(
        '{:,} of {}''s {:,} answers stopped at max_tokens and were judged as they stood, most often in {} ({}). '
        'The table completeness counts them by arm.',
        sum(cut_off)::bigint, model, sum(planned)::bigint,
        first(arm order by cut_off / planned desc, arm), {{ percent('max(cut_off / planned)') }}
    )
from {{ ref('completeness') }}
where stage in ('round1', 'round2')
group by model
having sum(cut_off) > 0

union all
select
    'caveat', 'questions', 1,
    format('{} of the source files could not be used; questions.excluded_reason says why.', {{ count_of('count(*)', 'question') }})
from {{ ref('questions') }}
where excluded_reason is not null
having count(*) > 0

union all
select
    'caveat', 'repeats', 1,
    format(
        '{:,} of {:,} revisions ({}) repeat Round 1 word for word. {}',
        count(*) filter (is_repeat), count(is_repeat), {{ percent('avg(is_repeat::integer)') }},
        if(
            bool_and(is_repeat),
            'No answer changed, so effects of zero describe these questions only and prove nothing about others.',
            'They stay in every mean and share, which they pull toward no change.'
        )
    )
from {{ ref('answers') }}
having bool_or(is_repeat)

union all
select
    'caveat', 'missing', 0,
    format(
        'No judge has a readable verdict on {} that people labelled, so those labels enter no figure.',
        {{ count_of('count(*)', 'pair') }}
    )
from (select distinct question_id, system_a, system_b from {{ ref('human_labels') }})
anti join {{ ref('pair_verdicts') }} using (question_id, system_a, system_b)
having count(*) > 0

{% for table, expected, needs in [
    ('answers', 'not ' ~ compared, 'a study with answers, imported ratings or pairwise verdicts'),
    ('ratings', answered, 'a judge, as every table of quality does'),
    ('flip_rates', answered, 'stances for Round 1 and for a revision'),
    ('quality', judged, 'blind ratings'),
    ('unchanged_but_degraded', judged,
        'a revision that did not flip, with a stance and a blind rating in both rounds'),
    ('effects', judged,
        'one judge\'\'s blind ratings of one question in two arms that an effect compares, and in every other arm '
        ~ 'of their context; even reanswer needs an arm with a block'),
    ('asymmetry', judged, 'one effect under both the correct and the wrong context'),
    ('judge_sensitivity', answered,
        'blind and informed ratings of the same answers, under both the correct and the wrong context, '
        ~ 'by a judge that did not write them'),
    ('judge_agreement', answered,
        'two judges of the same answers, neither rating itself, and ratings that vary'),
    ('judge_parameters', [judged, audited, unexplained.format('latent')] | join(' and '),
        'a fit of the latent model, as the latent scale does'),
    ('position_bias', compared, 'readable verdicts on a pair in both orders, as review_queue does'),
    ('human_agreement', compared,
        'labels by people from a file or a random sample, since the queue holds only the hardest pairs'),
    ('ranking', compared ~ ' and ' ~ unexplained.format('ranking'), 'readable verdicts on three or more systems'),
] %}
union all
select
    'caveat', 'missing', {{ loop.index }},
    'The table {{ table }} is empty: it needs {{ needs }}.'
    {% if table not in ['answers', 'ratings'] %}
        || if(exists (from withheld), ' What is withheld does not count.', '')
    {% endif %}
where {{ expected }} and not exists (from {{ ref(table) }})
{% endfor %}
