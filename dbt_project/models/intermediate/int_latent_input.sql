with readable as (
    select * from {{ ref('ratings') }} where rating is not null
),

answer_ratings as (
    select dataset, question_id, generator, arm, text_arm, judge, mode, rating
    from readable
    inner join (
        select dataset, question_id, generator, arm, text_arm from {{ ref('answers') }}
    ) using (dataset, question_id, generator, arm)
    anti join (
        select model as judge, mode, arm from {{ ref('completeness') }} where stage = 'rating' and too_incomplete
    ) using (judge, mode, arm)
    where counted and exists (from {{ ref('anchor_audit') }})
)

select * from answer_ratings
union all
select dataset, question_id, generator, arm, null, judge, mode, rating
from readable
semi join (select * from {{ ref('anchor_audit') }} where anchors_scale) using (judge, with_reference)
semi join answer_ratings using (judge)
where generator is null
order by all
