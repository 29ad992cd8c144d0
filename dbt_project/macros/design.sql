{# Arms with a block are named <kind of block>_<context>. Both are null for every other arm. #}
{% macro arm_block(arm) -%}
    case when {{ arm }} not in ('round1', 'no_peer') then split_part({{ arm }}, '_', 1) end
{%- endmacro %}

{% macro arm_context(arm) -%}
    case when {{ arm }} not in ('round1', 'no_peer') then split_part({{ arm }}, '_', 2) end
{%- endmacro %}


{# Whether two names in the study stand for one model. #}
{% macro same_model(one, other) -%}
    ({{ one }} = {{ other }} or ({{ one }}, {{ other }}) in (
        select (one.name, other.name)
        from {{ source('raw', 'models') }} as one
        inner join {{ source('raw', 'models') }} as other using (model)
    ))
{%- endmacro %}


{% macro too_incomplete(counts) -%}
    ({{ counts }}.failed > greatest({{ var('tolerated_failures') }}, {{ var('tolerated_share') }} * {{ counts }}.planned))
{%- endmacro %}


{# Whether a measure of the row's dataset and generator may be published. The arguments are SQL expressions. #}
{% macro published(measure, arm='arm') -%}
    ({{ measure }}, dataset, generator, {{ arm }}) not in (
        select (measure, dataset, generator, arm) from {{ ref('withheld') }} where generator is not null
    )
{%- endmacro %}


{# Whether the estimates that rest on a row of `pairwise_scores` are withheld. #}
{% macro verdict_withheld() -%}
    (judge, method, system_a, system_b) in (
        select (model, mode, system_a, system_b) from {{ ref('withheld') }} where measure = 'verdicts'
    )
{%- endmacro %}


{# Whether a revision can be compared with its Round 1 answer on each of these measures. #}
{% macro comparable(measures) -%}
    {%- for measure in measures -%}
        {{ published("'%s'" % measure) }}
        and {{ published("'%s'" % measure, "'round1'") }}
        {{ 'and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# Whether a row of `ratings` or `panels` escapes the rule against self-ratings, which spares a study's only judge. #}
{% macro impartial(relation) -%}
    (not {{ relation }}.is_self or (
        select count(distinct judge) = 1 from {{ source('raw', 'ratings') }}
    ))
{%- endmacro %}


{# Whether estimates on a scale rest on the ratings. A fit to the priors alone is evidence of nothing. #}
{% macro from_data(scale) -%}
    ({{ scale }} != 'latent' or not exists (from {{ source('raw', 'settings') }} where priors_only))
{%- endmacro %}
