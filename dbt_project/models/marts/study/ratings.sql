select * from {{ ref('int_ratings') }}
order by dataset, question_id, generator, arm, sample, judge, mode, with_reference
