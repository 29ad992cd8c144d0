{% set keys = 'dataset, generator, context, component, scale, category' %}

with differences as (
    select * from {{ ref('int_differences') }}
    inner join {{ ref('stg_questions') }} using (dataset, question_id)
    where category is not null
)

select {{ keys }}, estimate, n, low, high, se, {{ direction() }} as direction, worst_low, worst_high
from {{ bounded('differences', keys, 'difference', 'largest') }}
order by all
