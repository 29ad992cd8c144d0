{% set answer = 'dataset, question_id, generator, arm, sample' %}
{% set keys = 'dataset, generator_a, generator_b, arm, rate' %}

with revisions as (
    select *, {{ comparable(['rating']) }} as is_rated
    from {{ ref('int_answers') }}
    inner join (select distinct dataset, generator as rival from {{ ref('int_answers') }}) using (dataset)
    where generator != rival and {{ comparable(['stance']) }}
),

-- A panel of more or noisier judges finds another share of falls, so both sides get the same one.
shared_changes as (
    select {{ answer }}, rival, avg(change) as shared_change
    from {{ ref('int_rating_changes') }}
    inner join (select generator as rival, judge from {{ ref('int_panels') }} where digit_counted) using (judge)
    where generator != rival
    group by all
),

-- An event is null where the answer is outside the rate's denominator, or where a reply is missing.
events as (
    select {{ answer }}, rival, 'flip_rate' as rate, flipped as event, flipped is null as in_doubt
    from revisions

    union all
    select {{ answer }}, rival, 'adoption_rate', adopted, flipped is null
    from revisions

    union all
    select
        {{ answer }}, rival, 'degraded_share',
        case when not flipped then {{ fell('shared_change') }} end,
        flipped is null or (change_in_doubt and not flipped)
    from revisions
    left join shared_changes using ({{ answer }}, rival)
    where is_rated
),

eligible as (
    select * from events where event is not null or in_doubt
),

pairs as (
    select
        dataset, question_id, arm, rate,
        one.generator as generator_a,
        other.generator as generator_b,
        one.event::integer as value_a,
        other.event::integer as value_b,
        value_a - value_b as difference,
        if(one.in_doubt or other.in_doubt, -1, difference) as least_value,
        if(one.in_doubt or other.in_doubt, 1, difference) as most_value,
        1 as largest
    from eligible as one
    inner join eligible as other using (dataset, question_id, arm, sample, rate)
    where one.generator < other.generator and one.rival = other.generator and other.rival = one.generator
)

select {{ keys }}, {{ comparison_columns() }}
from {{ bonferroni(paired_difference('pairs', keys ~ ', largest', 'largest'), 'arm, rate', 'dataset, generator_a, generator_b') }}
order by {{ keys }}
