{% set keys = 'dataset, generator, context, component' %}

with differences as (
    select * from {{ ref('int_differences') }} where scale = 'rating'
),

remaining as (
    select * from differences
    inner join (select distinct dataset, generator, judge as left_out from differences) using (dataset, generator)
    where judge != left_out
)

select
    {{ keys }}, left_out,
    {{ named('reduced', 'estimate', first=true) }},
    {{ direction('reduced.low', 'reduced.high', 'reduced.n_changed') }} as direction,
    {{ tidy('reduced.estimate - effects.estimate') }} as shift
from {{ clustered('remaining', keys ~ ', left_out', 'difference') }} as reduced
inner join (from {{ ref('effects') }} where scale = 'rating') as effects using ({{ keys }})
order by all
