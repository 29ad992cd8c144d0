select * from {{ ref('stg_revision_verdicts') }}
order by dataset, question_id, generator, arm, sample, judge, revision_first
