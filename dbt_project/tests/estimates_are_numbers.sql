-- DuckDB divides by zero without complaint, so NaN and infinity must be looked for.
{% for table, estimate in [
    ('quality', 'estimate'), ('effects', 'estimate'), ('asymmetry', 'estimate'), ('judge_sensitivity', 'estimate'),
    ('judge_biases', 'estimate'), ('judge_agreement', 'krippendorff_alpha'), ('flip_rates', 'flip_rate'),
    ('unchanged_but_degraded', 'share'), ('position_bias', 'conflict_rate'), ('win_rates', 'win_rate'),
    ('human_agreement', 'accuracy'), ('judge_accuracy', 'estimate'),
] %}
select '{{ table }}' as found_in, {{ estimate }} as estimate, low, high
from {{ ref(table) }}
where isfinite({{ estimate }}) is not true or not isfinite(low + high) or low > high
{{ 'union all' if not loop.last }}
{% endfor %}
