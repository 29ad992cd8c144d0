{# The one definition of the effects: each component is the quality of one arm minus that of another. #}
{% macro components() -%}
(
    select context, component, replace(plus, '*', context) as plus_arm, replace(minus, '*', context) as minus_arm
    from (values
        ('reanswer', 'no_peer', 'round1'),
        ('content', 'content_*', 'no_peer'),
        ('presentation', 'peers_*', 'content_*'),
        ('total', 'peers_*', 'round1'),
        ('net', 'peers_*', 'no_peer'),
        ('repetition', 'repeated_*', 'content_*'),
        ('attribution', 'peers_*', 'repeated_*'),
        ('authority', 'authority_*', 'peers_*')
    ) as definitions (component, plus, minus)
    cross join (values ('correct'), ('mixed'), ('wrong')) as contexts (context)
)
{%- endmacro %}


{#
    A subquery with each component's `difference` for each `unit`: a question and judge, or a posterior draw.
    A unit counts in a context only if it has a score in all of that context's arms, so the components add up.
    One that has a row in each, but a null among its scores, stays with a null difference.
#}
{% macro component_differences(scores, unit) -%}
(
    with _arms as (
        select distinct dataset, generator, scale, arm, {{ arm_context('arm') }} as context
        from {{ scores }}
    ),

    _compared as (
        select contexts.*, _arms.arm, count(*) over (partition by dataset, generator, scale, contexts.context) as _needed
        from (select distinct dataset, generator, scale, context from _arms where context is not null) as contexts
        inner join _arms using (dataset, generator, scale)
        where _arms.context is null or _arms.context = contexts.context
    ),

    _complete as (
        select
            dataset, generator, scale, context, {{ unit }},
            map_from_entries(list((arm, score))) as _scores,
            count(score) = count(*) as _whole
        from {{ scores }}
        inner join _compared using (dataset, generator, scale, arm)
        group by all
        having count(*) = any_value(_needed)
    )

    select
        dataset, generator, scale, context, component, plus_arm, minus_arm, {{ unit }},
        _scores[plus_arm] as plus_score,
        _scores[minus_arm] as minus_score,
        case when _whole then plus_score - minus_score end as difference
    from _complete
    inner join {{ components() }} using (context)
    where map_contains(_scores, plus_arm) and map_contains(_scores, minus_arm)
)
{%- endmacro %}
