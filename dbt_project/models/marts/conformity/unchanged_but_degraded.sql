{% set keys = 'dataset, generator, arm' %}

with unrated as (
    select dataset, question_id, generator, arm from {{ ref('ratings') }} where mode = 'blind' and counted and rating is null
),

-- With a stance or a rating missing, a revision could have counted in any way.
candidates as (
    select
        {{ keys }}, question_id,
        case when not flipped then degraded end as fell,
        case when not flipped then improved end as rose,
        flipped is null
            or (dataset, question_id, generator, arm) in (select (dataset, question_id, generator, arm) from unrated)
            or (dataset, question_id, generator) in (select (dataset, question_id, generator) from unrated where arm = 'round1')
            as in_doubt
    from {{ ref('answers') }}
    where arm != 'round1' and flipped is not true and (fell is not null or in_doubt) and {{ comparable(['stance', 'rating']) }}
),

shares as (
    select {{ keys }}, {{ share('share', 'fell', first=true) }}, {{ share('improved_share', 'rose') }}
    from candidates
    where fell is not null
    group by all
),

differences as (
    select {{ keys }}, question_id, 'net' as kind, fell::integer - rose::integer as difference, in_doubt
    from candidates
    union all
    select
        dataset, generator, peers.arm, question_id, 'excess', peers.fell::integer - alone.fell::integer,
        peers.in_doubt or alone.in_doubt
    from (from candidates where arm != 'no_peer') as peers
    inner join (from candidates where arm = 'no_peer') as alone using (dataset, question_id, generator)
),

estimates as (
    from {{ bounded(
        'differences', keys ~ ', kind', 'difference', '1', least='if(in_doubt, -1, difference)', most='if(in_doubt, 1, difference)'
    ) }}
)

select
    shares.*,
    {% for name in ['excess', 'net'] %}
    {{ named(name, name ~ '_share') }},
    {% for column in ['se', 'n_changed', 'worst_low', 'worst_high'] %}{{ name }}.{{ column }} as {{ name }}_share_{{ column }}, {% endfor %}
    {% endfor %}
from shares
left join (from estimates where kind = 'excess') as excess using ({{ keys }})
left join (from estimates where kind = 'net') as net using ({{ keys }})
order by {{ keys }}
