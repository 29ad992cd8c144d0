select * from {{ source('raw', 'classifier_scores') }}
