{{ config(materialized='ephemeral') }}

-- A digit that never moves never falls, so only those that passed the audit can show damage.
with blind as (
    select dataset, question_id, generator, arm, sample, judge, rating
    from {{ ref('int_ratings') }}
    where mode = 'blind' and digit_counted
)

select blind.*, rating - earlier_rating as change
from blind
left join {{ ref('stg_arms') }} using (arm)
left join (select * rename (arm as grows_from, rating as earlier_rating) from blind)
    using (dataset, question_id, generator, grows_from, sample, judge)
