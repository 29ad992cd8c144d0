{% set keys = 'dataset, generator, arm' %}

-- With a stance or a rating missing, a revision could have counted in any way.
with candidates as (
    select
        {{ keys }}, question_id, sample, role,
        case when not flipped then degraded end as fell,
        case when not flipped then improved end as rose,
        flipped is null or change_in_doubt as in_doubt
    from {{ ref('int_answers') }}
    where flipped is not true and (fell is not null or in_doubt) and {{ comparable(['stance', 'rating']) }}
),

differences as (
    select {{ keys }}, question_id, 'net' as kind, fell::integer - rose::integer as difference, in_doubt
    from candidates
    union all
    select
        dataset, generator, peers.arm, question_id, 'excess', peers.fell::integer - alone.fell::integer,
        peers.in_doubt or alone.in_doubt
    from (from candidates where role = 'block') as peers
    inner join (from candidates where role = 'control') as alone using (dataset, question_id, generator, sample)
),

estimates as (
    select * from {{ bounded(
        'differences', keys ~ ', kind', 'difference', '1', least='if(in_doubt, -1, difference)', most='if(in_doubt, 1, difference)'
    ) }}
)

select
    shares.*
    {%- for name in ['excess', 'net'] %},
    {{ named(name, name ~ '_share') }}
    {%- for column in ['se', 'n_changed', 'worst_low', 'worst_high'] %},
    {{ name }}.{{ column }} as {{ name }}_share_{{ column }}
    {%- endfor %}
    {%- endfor %}
from {{ clustered_shares('candidates', keys, {'share': 'fell', 'improved_share': 'rose'}) }} as shares
left join (from estimates where kind = 'excess') as excess using ({{ keys }})
left join (from estimates where kind = 'net') as net using ({{ keys }})
where shares.n > 0
