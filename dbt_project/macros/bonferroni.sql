{#
    A subquery of estimates that allows for the number of `members` `tested` in their `family`. It adds `confidence`,
    and an `adjusted_` form of the direction and of each end. `largest` is the most that an estimate can be.

    Each end is solved again at the stricter level, with its lean at 95% shrunk as `clustered` would shrink it.
    A posterior, which has no `largest`, is only stretched, since its draws are too few for far quantiles.
#}
{% macro bonferroni(source, family, members) -%}
(
    with _counted as (
        select
            *,
            count(distinct ({{ members }})) over (partition by {{ family }}) as tested,
            1 - 0.05 / tested as confidence,
            coalesce(df, n - 1) as _freedom
        from {{ source }}
    ),

    _levels as materialized (
        select
            *,
            {{ t_critical('_freedom') }} as _usual,
            {{ t_critical('_freedom', 'confidence') }} as _strict,
            (_freedom + 1 + _usual * _usual) / (_freedom + 1 + _strict * _strict) as _shrinkage
        from (select distinct _freedom, confidence from _counted where _freedom > 0 and tested > 1)
    ),

    _adjusted as (
        select
            _counted.* exclude (_freedom),
            {%- for end, sign in [('low', -1), ('high', 1), ('worst_low', -1), ('worst_high', 1)] %}
            {%- set distance = 'abs(%s - estimate)' % end %}
            {%- set error = 'least(if(largest is null, null, se), %s / _usual)' % distance %}
            {%- set lean = '_shrinkage * coalesce((pow(%s / _usual, 2) - pow(%s, 2)) / nullif(%s, 0), 0)' % (distance, error, distance) %}
            if(tested = 1 or {{ end }} is null, {{ end }}, {{ tidy(
                'estimate + %d * ' % sign ~ margin('_strict', error, lean, 'abs(%d * largest - estimate)' % sign)
            ) }}) as adjusted_{{ end }}{{ ',' if not loop.last }}
            {%- endfor %}
        from _counted
        left join _levels using (_freedom, confidence)
    )

    select *, if(direction = {{ direction('adjusted_worst_low', 'adjusted_worst_high') }}, direction, 'unclear') as adjusted_direction
    from _adjusted
)
{%- endmacro %}
