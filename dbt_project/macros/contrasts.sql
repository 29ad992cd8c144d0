{#
    A subquery with each contrast's `difference` for each `unit`: an answer and judge, or a posterior draw.
    A unit counts in a decomposition only if it has a score in all of its arms, so that the components add up.
    One that has a row in each, but a null among its scores, stays with a null difference.
#}
{% macro contrast_differences(scores, unit) -%}
(
    with _members as (
        select *, count(*) over _decomposition as _needed
        from (select distinct dataset, generator, scale, arm from {{ scores }})
        inner join (
            select distinct decomposition, unnest([of_arm, minus_arm]) as arm from {{ ref('stg_contrasts') }}
        ) using (arm)
        inner join (select arm, role from {{ ref('stg_arms') }}) using (arm)
        window _decomposition as (partition by dataset, generator, scale, decomposition)
        qualify bool_or(role = 'block') over _decomposition
    ),

    _complete as (
        select
            dataset, generator, scale, decomposition, {{ unit }},
            map_from_entries(list((arm, score))) as _scores,
            count(score) = count(*) as _whole
        from {{ scores }}
        inner join _members using (dataset, generator, scale, arm)
        group by all
        having count(*) = any_value(_needed)
    )

    select
        dataset, generator, scale, context, component, of_arm, minus_arm, {{ unit }},
        _scores[of_arm] as of_score,
        _scores[minus_arm] as minus_score,
        case when _whole then of_score - minus_score end as difference
    from _complete
    inner join {{ ref('stg_contrasts') }} using (decomposition)
    where map_contains(_scores, of_arm) and map_contains(_scores, minus_arm)
)
{%- endmacro %}


{# A subquery with the paired estimate of `value_a` minus `value_b`, and the mean of each on the same rows. #}
{% macro paired_difference(source, keys, largest, reach='1') -%}
(
    select *, {{ direction() }} as direction
    from {{ bounded(source, keys, 'difference', largest, reach=reach) }}
    inner join (
        select {{ keys }}, {{ tidy('favg(value_a)') }} as estimate_a, {{ tidy('favg(value_b)') }} as estimate_b
        from {{ source }}
        where difference is not null
        group by all
    ) using ({{ keys }})
)
{%- endmacro %}


{# Columns: what both tables of comparisons publish. #}
{% macro comparison_columns() -%}
    estimate, n, low, high, se, n_changed, direction, worst_low, worst_high, estimate_a, estimate_b,
    tested, adjusted_low, adjusted_high, adjusted_direction
{%- endmacro %}
