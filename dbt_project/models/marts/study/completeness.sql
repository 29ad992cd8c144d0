with counts as (
    select model, stage, mode, arm, sum(columns(['planned', 'failed', 'cut_off']))::bigint
    from {{ ref('int_reply_counts') }}
    group by model, stage, mode, arm
)

select *, failed / planned as failed_share, {{ too_incomplete('counts') }} as too_incomplete
from counts
order by model, stage, mode, arm
