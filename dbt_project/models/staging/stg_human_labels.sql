select
    question_id,
    least(labels.system_a, labels.system_b) as system_a,
    greatest(labels.system_a, labels.system_b) as system_b,
    winner, annotator, source
from {{ source('raw', 'human_labels') }} as labels
