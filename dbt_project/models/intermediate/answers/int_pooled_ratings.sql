{{ config(materialized='ephemeral') }}

-- Estimates that pool the arms do without one that a judge failed as a whole.
select
    dataset, question_id, generator, arm, sample, judge, mode, rating, expected_rating, is_self, counted, digit_counted,
    role, family, text_arm, text_number, is_new_text, characters, failed
from {{ ref('int_ratings') }}
inner join {{ ref('int_answers') }} using (dataset, question_id, generator, arm, sample)
anti join (
    select model as judge, mode, arm from {{ ref('int_reply_counts') }} where stage = 'rating' and arm_too_incomplete
) using (judge, mode, arm)
