select
    model, stage, mode, arm,
    arm_planned as planned,
    arm_failed as failed,
    sum(cut_off)::bigint as cut_off,
    arm_failed / arm_planned as failed_share,
    arm_too_incomplete as too_incomplete
from {{ ref('int_reply_counts') }}
group by all
order by model, stage, mode, arm
