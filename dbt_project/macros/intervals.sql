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


{#
    A share with Wilson's 95% interval. Where `n` is an effective size, `reported_n` is the count to publish.
    `padded` takes the variance at the interval's centre (Agresti and Coull), which keeps its coverage near 0 and 1.
#}
{% macro wilson(name, share, n, first=false, reported_n=none, padded=false) -%}
    {%- set z = '1.959963984540054::double' -%}
    {%- set total = '(%s + pow(%s, 2))' % (n, z) -%}
    {%- set centre = '((%s * %s + pow(%s, 2) / 2) / %s)' % (share, n, z, total) -%}
    {%- set spread = '%s * (1 - %s) * %s' % (centre, centre, total) if padded
        else '%s * (1 - %s) * %s + pow(%s, 2) / 4' % (share, share, n, z) -%}
    {%- set half = '%s * sqrt(%s) / %s' % (z, spread, total) -%}
    {{ estimate_columns(
        name, first, share, reported_n or n,
        tidy(('greatest(0, %s - %s)' if padded else '%s - %s') % (centre, half)),
        tidy(('least(1, %s + %s)' if padded else '%s + %s') % (centre, half))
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


{# One side of an interval: the d that solves d² = t² (se² + lean d), but no more than the `room` on the scale. #}
{% macro margin(t, se, lean, room) -%}
    {%- set half = '(%s) * pow(%s, 2) / 2' % (lean, t) -%}
    case when {{ se }} is not null then least({{ half }} + sqrt(pow({{ half }}, 2) + pow({{ t }} * {{ se }}, 2)), {{ room }}) end
{%- endmacro %}


{# The sign that an interval supports: by default, whatever the missing replies were. #}
{% macro direction(low='worst_low', high='worst_high') -%}
    case when {{ low }} > 0 then 'positive' when {{ high }} < 0 then 'negative' else 'unclear' end
{%- endmacro %}
