{# Pieces of the findings' sentences. Each is a SQL expression, and null if its estimate is. #}

{% macro percent(value) -%}
    format('{:.1f}%', 100 * {{ value }})
{%- endmacro %}

{% macro signed(value) -%}
    if({{ value }} = 0, '0', format(if(abs({{ value }}) < 0.005, '{:+.1g}', '{:+.2f}'), {{ value }}::double))
{%- endmacro %}

{% macro points(value) -%}
    format('{:+.1f}', 100 * {{ value }})
{%- endmacro %}


{# "25.0% (95% interval 8.9% to 53.2%, n = 12)". `prefix` is what comes before n, low and high in the column names. #}
{% macro with_interval(style, estimate, prefix='', confidence="'95%'") -%}
    {{ style(estimate) }} || format(
        ' ({}, n = {:,})',
        coalesce({{ confidence }} || ' interval ' || {{ style(prefix ~ 'low') }} || ' to ' || {{ style(prefix ~ 'high') }}, 'no interval'),
        {{ prefix }}n
    )
{%- endmacro %}


{# What missing replies could hide, as a clause. Empty when they move neither end of the interval. #}
{% macro hidden(style, prefix='', unit='') -%}
    case when ({{ prefix }}worst_low, {{ prefix }}worst_high) is not distinct from ({{ prefix }}low, {{ prefix }}high) then '' else
        '; missing replies could hide ' || coalesce(
            'anything from ' || {{ style(prefix ~ 'worst_low') }} || ' to ' || {{ style(prefix ~ 'worst_high') }} || '{{ unit }}',
            'an effect'
        )
    end
{%- endmacro %}


{# Why an estimate shows no direction, and what missing replies could hide, as a clause to follow it. Else empty. #}
{% macro doubt(style, prefix='', direction='direction') -%}
    case when {{ direction }} != 'unclear' then '' else concat(
        case
            when {{ prefix }}low is null then ', from too few questions to tell'
            when 0 between {{ prefix }}low and {{ prefix }}high then ', an interval that holds zero'
            when {{ prefix }}worst_low > 0 or {{ prefix }}worst_high < 0 then ', but too few ratings differed to trust that interval'
        end,
        {{ hidden(style, prefix) }}
    ) end
{%- endmacro %}


{% macro count_of(count, noun) -%}
    format('{:,} {{ noun }}{}', ({{ count }})::bigint, if({{ count }} = 1, '', 's'))
{%- endmacro %}


{# Aggregate: the distinct values in order, cut short after six. #}
{% macro listed(value) -%}
    array_to_string(list_sort(list_distinct(list({{ value }})))[:6], ', ')
        || if(count(distinct {{ value }}) > 6, format(' and {} more', count(distinct {{ value }}) - 6), '')
{%- endmacro %}


{% macro cell_text() -%}
    generator || ' on ' || dataset
{%- endmacro %}


{# What the replies of a row of `completeness` are called. #}
{% macro replies_text() -%}
    case stage
        when 'stance' then 'stance readings'
        when 'classifier' then 'classifier scores'
        when 'rating' then mode || ' ratings'
        when 'anchor' then 'anchor ratings ' || replace(mode, '_', ' the ')
        when 'rubric' then mode || ' ratings'
        when 'statement' then 'statements for the peers'
        when 'statement_check' then 'checks of the peers'' statements'
        when 'comparison' then 'comparisons with Round 1'
        when 'pairwise' then mode || ' verdicts'
        when 'round1' then 'Round 1 answers'
        else 'revisions'
    end
{%- endmacro %}
