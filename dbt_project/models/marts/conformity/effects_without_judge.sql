{% set keys = 'dataset, generator, context, component' %}

with differences as (
    select * from {{ ref('int_differences') }} where scale = 'rating'
),

-- Each judge's part is taken off the question's total: pairing the judges would grow with their square.
parts as (
    select {{ keys }}, _case, question_id, judge as left_out, fsum(_value) as own_total, count(*) as own_size
    from {{ cases('differences', keys, 'difference') }}
    where _value is not null
    group by all
),

totals as (
    select {{ keys }}, _case, question_id, fsum(own_total) as total, sum(own_size) as size from parts group by all
),

remaining as (
    select
        {{ keys }}, _case, question_id, left_out,
        size - coalesce(own_size, 0) as others,
        (total - coalesce(own_total, 0)) / nullif(others, 0) as difference
    from totals
    inner join (
        select distinct dataset, generator, judge as left_out from differences where difference is not null
    ) using (dataset, generator)
    left join parts using ({{ keys }}, _case, question_id, left_out)
),

reduced as (
    from {{ worst_case(
        clustered('remaining', keys ~ ', left_out, _case', 'difference', rating_scale(), size='others'), keys ~ ', left_out'
    ) }}
)

select
    {{ keys }}, left_out,
    {{ named('reduced', 'estimate', first=true) }},
    {{ direction('reduced.worst_low', 'reduced.worst_high') }} as direction,
    {{ tidy('reduced.estimate - effects.estimate') }} as shift,
    reduced.worst_low, reduced.worst_high
from reduced
inner join (from {{ ref('effects') }} where scale = 'rating') as effects using ({{ keys }})
order by all
