{{ config(materialized='ephemeral') }}

with judges as (
    select distinct judge from {{ ref('stg_revision_verdicts') }}
)

-- A comparison's scores are written digits.
select generator, judge
from (select distinct generator from {{ ref('stg_answers') }})
cross join judges
anti join (select judge from {{ ref('int_anchor_audit') }} where anchors_scale and not digit_passed) using (judge)
where not {{ judges_itself() }} or (select count(*) from judges) = 1
