{# The ends of each bounded scale, stated nowhere else. `scale` is a SQL expression. #}
{% macro lowest_score(scale="'rating'") -%}
    (case {{ scale }} when 'rating' then 1 when 'classifier' then -2 when 'pairwise' then -9 end)
{%- endmacro %}

{% macro highest_score(scale="'rating'") -%}
    (case {{ scale }} when 'rating' then 5 when 'classifier' then 1 when 'pairwise' then 9 end)
{%- endmacro %}


{# The largest difference of two scores. A pairwise score is a difference already. #}
{% macro largest_change(scale="'rating'") -%}
    ({{ highest_score(scale) }} - if({{ scale }} = 'pairwise', 0, {{ lowest_score(scale) }}))
{%- endmacro %}
