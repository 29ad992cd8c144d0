{# What missing replies could hide. Each estimate is made again with all of them at one extreme, and at the other. #}

{#
    A subquery of `source` with `_case` and `_value`. Case 'seen' has `value`. Where a row's value is null or could be
    anything from `least` to `most`, its whole group comes twice more, as the cases that lower and raise the estimate.
#}
{% macro cases(source, keys, value, least='least_value', most='most_value', weight='1') -%}
(
    select *, 'seen' as _case, {{ value }} as _value from {{ source }}
    union all
    select *, if((_case = 'lowered') = ({{ weight }} > 0), {{ least }}, {{ most }})
    from (
        from {{ source }}
        semi join (from {{ source }} where ({{ value }}) is null or {{ least }} < {{ most }}) using ({{ keys }})
    )
    cross join (values ('lowered'), ('raised')) as _cases (_case)
)
{%- endmacro %}


{# A subquery that folds estimates by `keys` and `_case` into the seen one, with the ends of all their intervals. #}
{% macro worst_case(estimates, keys) -%}
(
    select
        * exclude (_case),
        case when low is not null then min(low) over _cases end as worst_low,
        case when high is not null then max(high) over _cases end as worst_high
    from {{ estimates }}
    window _cases as (partition by {{ keys }})
    qualify _case = 'seen'
)
{%- endmacro %}


{# `clustered`, with worst_low and worst_high. #}
{% macro bounded(
    source, keys, value, highest, part='0', weight='1', question='dataset, question_id', least='least_value', most='most_value',
    reach='1'
) -%}
    {{ worst_case(clustered(
        cases(source, keys, value, least, most, weight), keys ~ ', _case', '_value', highest,
        part=part, weight=weight, question=question, reach=reach
    ), keys) }}
{%- endmacro %}


{# Columns: the bounds of one score minus another, of which either may be anything from `lowest` to `highest`. #}
{% macro difference_bounds(plus, minus) -%}
    coalesce({{ plus }}, lowest) - coalesce({{ minus }}, highest) as least_value,
    coalesce({{ plus }}, highest) - coalesce({{ minus }}, lowest) as most_value
{%- endmacro %}


{#
    A subquery where a row of unknown `column` joins every group, with its `value` unknown too:
    no choice of group could then move a mean further.
#}
{% macro in_every_group(source, column, groups, value, highest) -%}
(
    from {{ source }} where {{ column }} is not null
    union all
    select * replace (
        unnest({{ groups }}) as {{ column }}, null as {{ value }}, -{{ highest }} as least_value, {{ highest }} as most_value
    )
    from {{ source }} where {{ column }} is null
)
{%- endmacro %}


{# A posterior knows nothing of repeats, so enough questions must have changed for a sign test to reach 5%. #}
{% macro enough_changed() -%}
    n_changed >= 6
{%- endmacro %}


{#
    Columns: worst_low, worst_high and direction of a `posterior`, from its `twin` on the rating scale. The latent scale
    has no ends, so the missing ratings cost it as many standard errors as they cost the twin, and any direction that
    they cost the twin.
#}
{% macro latent_worst_case(posterior, twin, informative='true') -%}
    {%- set ends = {} -%}
    {%- for end in ['low', 'high'] -%}
        {%- set cost = '(%s.worst_%s - %s.%s)' % (twin, end, twin, end) -%}
        {%- set _ = ends.update({end: tidy(
            '%s.%s + if(%s != 0, %s * %s.se / nullif(%s.se, 0), 0)' % (posterior, end, cost, cost, posterior, twin)
        )}) -%}
        {{ ends[end] }} as worst_{{ end }},
    {% endfor -%}
    case
        when not ({{ informative }}) then 'unclear'
        when {{ direction(twin ~ '.low', twin ~ '.high') }} != {{ direction(twin ~ '.worst_low', twin ~ '.worst_high') }} then 'unclear'
        else {{ direction(ends.low, ends.high) }}
    end as direction
{%- endmacro %}
