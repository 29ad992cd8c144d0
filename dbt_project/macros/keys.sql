{# A query that fails if two rows of `relation` share the `key`. #}
{% macro refuse_repeated_key(relation, name, key) -%}
    select error('{{ name }} has more than one row for ' || concat_ws(', ', {{ key }}))
    from {{ relation }}
    group by {{ key }}
    having count(*) > 1
{%- endmacro %}


{#
    The post-hook that tests the key in a model's YAML: a doubled row would count twice in every mean, and narrow its
    interval. A test node for each model would add seconds to every run.
#}
{% macro check_own_key() -%}
    {%- if execute and model.config.meta.get('key') -%}
        {{ refuse_repeated_key(this, model.name, model.config.meta.key) }}
    {%- endif -%}
{%- endmacro %}
