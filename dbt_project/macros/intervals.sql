{# Parallel sums differ in their last bits. Rounding makes results repeatable, and adding 0 turns -0 into 0. #}
{% macro tidy(value) -%}
    (round(({{ value }})::double, 10) + 0)
{%- endmacro %}


{# The four columns of an estimate. A table's first estimate has plain n, low and high. #}
{% macro estimate_columns(name, first, estimate, n, low, high) -%}
    {%- set prefix = '' if first else name ~ '_' -%}
    {{ estimate }} as {{ name }},
    {{ n }} as {{ prefix }}n,
    {{ low }} as {{ prefix }}low,
    {{ high }} as {{ prefix }}high
{%- endmacro %}


{# Select the estimate of another relation under a new name. #}
{% macro named(relation, name, first=false) -%}
    {{ estimate_columns(
        name, first, relation ~ '.estimate', 'coalesce(' ~ relation ~ '.n, 0)', relation ~ '.low', relation ~ '.high'
    ) }}
{%- endmacro %}


{# A share with Wilson's 95% interval. Where `n` is an effective size, `reported_n` is the count to publish. #}
{% macro wilson(name, share, n, first=false, reported_n=none) -%}
    {%- set z = '1.959963984540054::double' -%}
    {%- set centre = '(%s + pow(%s, 2) / (2 * %s))' % (share, z, n) -%}
    {%- set margin = '%s * sqrt(%s * (1 - %s) / %s + pow(%s / (2 * %s), 2))' % (z, share, share, n, z, n) -%}
    {%- set shrinkage = '(1 + pow(%s, 2) / %s)' % (z, n) -%}
    {{ estimate_columns(
        name, first, share, reported_n or n,
        tidy('(%s - %s) / %s' % (centre, margin, shrinkage)),
        tidy('(%s + %s) / %s' % (centre, margin, shrinkage))
    ) }}
{%- endmacro %}


{# Aggregate: the share of rows where a condition holds, among those where it is not null. #}
{% macro share(name, condition, first=false) -%}
    {{ wilson(name, 'avg((%s)::integer)' % condition, 'count(%s)' % condition, first) }}
{%- endmacro %}


{# Aggregate: the mean, sd and central 95% interval of posterior draws. #}
{% macro posterior(value) -%}
    {{ tidy('favg(%s)' % value) }} as estimate,
    {{ tidy('quantile_cont(%s, 0.025)' % value) }} as low,
    {{ tidy('quantile_cont(%s, 0.975)' % value) }} as high,
    {{ tidy('stddev_samp(%s)' % value) }} as se
{%- endmacro %}


{#
    The two-sided critical value of Student's t, which DuckDB lacks. With t = sqrt(df) tan(angle), the density
    is proportional to cos(angle)^(df - 1). Its integral (Simpson's rule) is concave, so Newton's method
    climbs from 0 to the root without overshooting.
#}
{% macro t_critical(df, confidence='0.95') -%}
    sqrt({{ df }}) * tan(list_reduce(
        range(20)::double[],
        lambda angle, iteration: angle + (
            {{ confidence }} * sqrt(pi()) / 2 * exp(lgamma(({{ df }}) / 2) - lgamma(({{ df }} + 1) / 2))
            - angle / (3 * 256) * list_sum(list_transform(
                range(257),
                lambda node: if(node % 256 = 0, 1, 2 + 2 * (node % 2)) * pow(cos(angle * node / 256), {{ df }} - 1)
            ))
        ) / pow(cos(angle), {{ df }} - 1),
        0::double
    ))
{%- endmacro %}


{#
    The sign that an interval supports. A t interval is too bold when nearly every difference is zero, as it is
    when most revisions are repeats, so enough questions must have changed for a sign test to reach the level.
#}
{% macro direction(low='low', high='high', n_changed='n_changed', confidence='0.95') -%}
    case
        when 2 * pow(0.5, {{ n_changed }}) > 1 - {{ confidence }} then 'unclear'
        when {{ low }} > 0 then 'positive'
        when {{ high }} < 0 then 'negative'
        else 'unclear'
    end
{%- endmacro %}
