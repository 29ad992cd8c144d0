{% set topics = [
    'priors', 'audit', 'fit', 'withheld', 'failures', 'missing', 'panel', 'questions', 'cut_off', 'repeats', 'scales',
    'flips', 'hidden_damage', 'effects', 'asymmetry', 'judges', 'claims',
    'position_bias', 'win_rates', 'human_agreement', 'review', 'ranking',
] %}

with sentences as (
    {% for part in ['int_trust_findings', 'int_gap_findings', 'int_result_findings'] %}
    select level, topic, step, sentence from {{ ref(part) }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    row_number() over (
        order by list_position(['problem', 'caveat', 'result'], level), list_position({{ topics }}, topic), step, sentence
    ) as position,
    level, topic, sentence
from sentences
order by position
