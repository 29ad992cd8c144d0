{% set keys = 'dataset, generator, arm' %}

with unchanged as (
    select {{ keys }}, question_id, degraded, improved
    from {{ ref('answers') }}
    where not flipped and degraded is not null and {{ comparable(['stance', 'rating']) }}
),

shares as (
    select {{ keys }}, {{ share('share', 'degraded', first=true) }}, {{ share('improved_share', 'improved') }}
    from unchanged
    group by all
),

paired as (
    select unchanged.*, unchanged.degraded::integer - no_peer.degraded::integer as excess
    from unchanged
    inner join (from unchanged where arm = 'no_peer') as no_peer using (dataset, question_id, generator)
    where unchanged.arm != 'no_peer'
)

select
    shares.*,
    {% for name in ['excess', 'net'] %}
    {{ named(name, name ~ '_share') }},
    {{ name }}.se as {{ name }}_share_se,
    {{ name }}.n_changed as {{ name }}_share_n_changed{{ ',' if not loop.last }}
    {% endfor %}
from shares
left join {{ clustered('paired', keys, 'excess') }} as excess using ({{ keys }})
left join {{ clustered('unchanged', keys, 'degraded::integer - improved::integer') }} as net using ({{ keys }})
order by {{ keys }}
