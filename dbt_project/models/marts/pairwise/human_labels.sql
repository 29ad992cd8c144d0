select * from {{ ref('stg_human_labels') }}
order by all
