select * from {{ source('raw', 'revision_verdicts') }}
order by dataset, question_id, generator, arm, judge, revision_first
