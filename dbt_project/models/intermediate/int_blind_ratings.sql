{{ config(materialized='view') }}

with readable as (
    select dataset, question_id, generator, arm, judge, rating, expected_rating, is_self, counted
    from {{ ref('ratings') }}
    where mode = 'blind' and generator is not null and rating is not null
)

select readable.*, case when readable.arm != 'round1' then readable.rating - round1.rating end as change
from readable
left join (select * from readable where arm = 'round1') as round1 using (dataset, question_id, generator, judge)
