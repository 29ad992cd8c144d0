select * from {{ ref('int_anchor_pairs') }}
order by dataset, question_id, judge, with_reference
