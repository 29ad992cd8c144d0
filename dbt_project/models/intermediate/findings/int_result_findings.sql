with headlines as (
    select *, count(*) over (partition by topic, subject) <= if(members in ('judges', 'systems'), 6, 2) as few
    from (from {{ ref('int_conformity_headlines') }} union all from {{ ref('int_pairwise_headlines') }})
    where estimate is not null
),

claims as (
    select
        claim,
        statement,
        any_value(if(judge is null, 'cells', 'judges')) as members,
        any_value(sentence) as sentence,
        count(*) as subjects,
        count(*) filter (verdict = 'supported') as supported,
        count(*) filter (verdict = 'contradicted') as contradicted,
        count(*) - count(estimate) as untested
    from {{ ref('claims') }}
    group by claim, statement
    having count(estimate) > 0
)

select
    'result' as level, topic, step,
    concat_ws(' ', format('For {}: {} was {}.', member, subject, figure), upper(aside[1]) || aside[2:], warning) as sentence
from headlines
where few

-- Many cells become one sentence: the two extremes, and how many intervals lie on each side of zero.
union all
select
    'result', topic, step,
    concat_ws(
        ' ',
        format(
            'Over {} {}: {} ranged from {}, for {}, to {}, for {}.', count(*), members, subject,
            first(figure order by estimate, member), first(member order by estimate, member),
            last(figure order by estimate, member), last(member order by estimate, member)
        ),
        case when count(direction) > 0 then format(
            'Taken one at a time, it is below zero in {}, above in {} and unclear in {}.',
            count(*) filter (direction = 'negative'), count(*) filter (direction = 'positive'), count(*) filter (direction = 'unclear')
        ) else 'At the top of that range, ' || last(aside order by estimate, member) end,
        max(warning)
    )
from headlines
where not few
group by topic, step, subject, members

union all
select
    'result', 'claims', 1,
    if(subjects = 1, sentence, format(
        'That {} is supported for {} of {} {}, contradicted for {} and undecided for {}, allowing for the number tested.',
        statement, supported, subjects - untested, members, contradicted, subjects - untested - supported - contradicted
    ) || if(untested > 0, format(' It could not be tested for {} more; see the table claims.', untested), ''))
from claims

union all
select
    'result', 'review', 1,
    format(
        'The review queue holds {} in which a judge was least certain; people have labelled {}.',
        {{ count_of('count(*)', 'pair') }}, count(*) filter (labelled)
    )
from (select distinct question_id, system_a, system_b, labelled from {{ ref('review_queue') }} where queued)
having count(*) > 0
