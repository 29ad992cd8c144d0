select * from {{ source('raw', 'revision_verdicts') }}
