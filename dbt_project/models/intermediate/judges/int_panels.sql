with panels as (
    select
        generator, judge,
        {{ judges_itself() }} as is_self,
        case when exists (from {{ ref('int_anchor_audit') }}) then coalesce(audit.passed, false) end as passed
    from (select distinct generator, judge from {{ ref('stg_ratings') }} where generator is not null)
    left join (from {{ ref('int_anchor_audit') }} where anchors_scale) as audit using (judge)
)

select *, passed is not false and {{ impartial('panels') }} as counted from panels
