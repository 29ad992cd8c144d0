select
    * exclude (plus_arm, minus_arm, plus_score, minus_score),
    {{ difference_bounds('plus_score', 'minus_score', 'scale') }}
from {{ component_differences(ref('int_scores'), 'question_id, judge') }}
