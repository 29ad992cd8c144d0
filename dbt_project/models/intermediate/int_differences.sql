select * exclude (plus_arm, minus_arm)
from {{ component_differences(ref('int_scores'), 'question_id, judge') }}
