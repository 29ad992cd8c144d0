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


{# Why an estimate shows no direction, as a clause to follow it. Empty when it shows one. #}
{% macro doubt(prefix='', n_changed=none, confidence='0.95') -%}
    {%- set n_changed = n_changed or prefix ~ 'n_changed' -%}
    case
        when {{ direction(prefix ~ 'low', prefix ~ 'high', n_changed, confidence) }} != 'unclear' then ''
        when {{ prefix }}low is null then ', from too few questions to tell'
        when {{ n_changed }} = 0 then ', but no question differed, which does not prove that none would'
        when 0 between {{ prefix }}low and {{ prefix }}high then ', an interval that holds zero'
        else ', but too few questions differed to trust that interval'
    end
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
        when 'comparison' then 'comparisons with Round 1'
        when 'pairwise' then mode || ' verdicts'
        when 'round1' then 'Round 1 answers'
        else 'revisions'
    end
{%- endmacro %}
