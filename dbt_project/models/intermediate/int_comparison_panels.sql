{{ config(materialized='ephemeral') }}

with judges as (
    select distinct judge from {{ source('raw', 'revision_verdicts') }}
)

select generator, judge
from (select distinct generator from {{ source('raw', 'answers') }})
cross join judges
anti join (select judge from {{ ref('anchor_audit') }} where anchors_scale and not passed) using (judge)
where not {{ same_model('generator', 'judge') }} or (select count(*) from judges) = 1
