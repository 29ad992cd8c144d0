{% set effect = 'dataset, context, component, scale' %}
{% set keys = 'dataset, generator_a, generator_b, context, component, scale' %}

with differences as (
    select * from {{ ref('int_differences') }}

    -- The latent scale rests on each generator's whole panel, so its bounds must too, even if no judge is shared.
    union all by name
    select
        dataset, generator, context, component, question_id, sample, largest, 'latent' as scale, '' as judge,
        favg(difference) as difference, favg(least_value) as least_value, favg(most_value) as most_value
    from {{ ref('int_differences') }}
    where scale = 'rating'
    group by all
),

pairs as (
    select
        {{ effect }}, question_id,
        one.generator as generator_a,
        other.generator as generator_b,
        one.difference as value_a,
        other.difference as value_b,
        one.difference - other.difference as difference,
        one.least_value - other.most_value as least_value,
        one.most_value - other.least_value as most_value,
        one.largest + other.largest as largest
    from differences as one
    inner join differences as other using ({{ effect }}, question_id, sample, judge)
    where one.generator < other.generator
),

-- An unseen question moves one generator by the whole scale, not both in opposite directions.
means as (
    select * from {{ paired_difference('pairs', keys ~ ', largest', 'largest', reach='0.5') }}
),

posteriors as (
    select
        {{ effect }},
        one.generator as generator_a,
        other.generator as generator_b,
        {{ tidy('favg(one.difference)') }} as estimate_a,
        {{ tidy('favg(other.difference)') }} as estimate_b,
        min(least(one.n, other.n)) as n,
        {{ posterior('one.difference - other.difference') }}
    from {{ ref('int_latent_differences') }} as one
    inner join {{ ref('int_latent_differences') }} as other using ({{ effect }}, draw)
    where one.generator < other.generator
    group by all
),

comparisons as (
    select * from means where scale != 'latent'

    union all by name
    select posteriors.*, n_changed, {{ latent_worst_case('posteriors', 'twin', enough_changed()) }}
    from posteriors
    inner join means as twin using ({{ keys }})
)

select {{ keys }}, {{ comparison_columns() }}
from {{ bonferroni('comparisons', 'context, component, scale', 'dataset, generator_a, generator_b') }}
order by {{ keys }}
