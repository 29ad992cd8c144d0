with panels as (
    select
        generator, judge,
        {{ same_model('generator', 'judge') }} as is_self,
        case when exists (from {{ ref('anchor_audit') }}) then coalesce(audit.passed, false) end as passed
    from (select distinct generator, judge from {{ source('raw', 'ratings') }} where generator is not null)
    left join (select * from {{ ref('anchor_audit') }} where anchors_scale) as audit using (judge)
)

select *, passed is not false and {{ impartial('panels') }} as counted
from panels
order by generator, judge
