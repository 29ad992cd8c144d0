{% set keys = 'dataset, generator, context, component, scale, category' %}

with differences as (
    select * from {{ ref('int_differences') }}
    inner join {{ ref('stg_questions') }} using (dataset, question_id)
    where category is not null
),

means as (
    select *, {{ direction() }} as direction
    from {{ bounded('differences', keys ~ ', largest', 'difference', 'largest') }}
)

select
    {{ keys }}, estimate, n, low, high, se, direction, worst_low, worst_high,
    tested, adjusted_low, adjusted_high, adjusted_direction, adjusted_worst_low, adjusted_worst_high
from {{ bonferroni('means', 'context, component, scale', 'dataset, generator, category') }}
order by all
