{{ config(materialized='ephemeral') }}

with pairs as (
    select
        dataset, question_id, judge, with_reference,
        max(rating) filter (arm = 'anchor_correct') as correct_rating,
        max(rating) filter (arm = 'anchor_wrong') as wrong_rating,
        max(expected_rating) filter (arm = 'anchor_correct') as correct_expected,
        max(expected_rating) filter (arm = 'anchor_wrong') as wrong_expected
    from {{ ref('stg_ratings') }}
    where generator is null
    group by all
)

select
    dataset, question_id, judge, with_reference, correct_rating, wrong_rating,
    {{ tidy('correct_expected - wrong_expected') }} as separation,
    separation > 0 as ordered,
    anchor_is_copy,
    anchor_is_copy is not true or count(distinct row(dataset, question_id)) filter (anchor_is_copy is not true)
        over (partition by judge) < {{ var('audit_paraphrases') }} as in_audit,
    correct_expected, wrong_expected,
    correct_rating > wrong_rating as digit_ordered
from pairs
left join {{ ref('stg_questions') }} using (dataset, question_id)
