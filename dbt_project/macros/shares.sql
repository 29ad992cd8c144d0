{#
    A subquery with one row per `keys` and, for each name of `conditions`, the share of answers where it holds among
    those where it is not null. The keys include the dataset, and `n` counts questions.

    The interval is Wilson's on the number of answers divided by Kish's design effect, which is 1 with one sample.
    A few events say little about how far a question's samples agree, so both variances get a quarter of a question
    on which they all do. benchmarks/coverage.py measures it.
#}
{% macro clustered_shares(source, keys, conditions) -%}
(
    with _questions as (
        select
            {{ keys }},
            {%- for name, condition in conditions.items() %}
            count(*) filter ({{ condition }}) as _hits_{{ name }},
            nullif(count({{ condition }}), 0) as _trials_{{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ source }}
        group by {{ keys }}, question_id
    ),

    _totals as (
        select
            {{ keys }},
            {%- for name in conditions %}
            {%- set hits, trials, share = '_hits_' ~ name, '_trials_' ~ name, '_share_' ~ name %}
            count({{ trials }}) as _n_{{ name }},
            sum({{ hits }}) / sum({{ trials }}) as {{ share }},
            sum({{ trials }}) / greatest(1, round(
                (
                    sum({{ hits }} * {{ hits }}) - 2 * {{ share }} * sum({{ hits }} * {{ trials }})
                    + pow({{ share }}, 2) * sum({{ trials }} * {{ trials }}) + avg({{ trials }} * {{ trials }}) / 4
                ) / (sum({{ trials }}) * {{ share }} * (1 - {{ share }}) + avg({{ trials }}) / 4),
                8
            )) as _effective_{{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from _questions
        group by {{ keys }}
    )

    select
        {{ keys }},
        {%- for name in conditions %}
        {{ wilson(name, '_share_' ~ name, '_effective_' ~ name, loop.first, '_n_' ~ name) }}{{ ',' if not loop.last }}
        {%- endfor %}
    from _totals
)
{%- endmacro %}
