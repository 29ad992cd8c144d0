with panels as (
    select
        generator, judge,
        {{ judges_itself() }} as is_self,
        case when exists (from {{ ref('int_anchor_audit') }}) then coalesce(audit.passed, false) end as passed,
        case when exists (from {{ ref('int_anchor_audit') }}) then coalesce(audit.digit_passed, false) end as digit_passed
    from (select distinct generator, judge from {{ ref('stg_ratings') }} where generator is not null)
    left join (from {{ ref('int_anchor_audit') }} where anchors_scale) as audit using (judge)
),

counts as (
    select *, passed is not false and {{ impartial('panels') }} as counted from panels
)

select generator, judge, is_self, passed, counted, digit_passed, counted and digit_passed is not false as digit_counted
from counts
