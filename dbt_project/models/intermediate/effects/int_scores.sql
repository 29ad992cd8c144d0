{% set answer = 'dataset, question_id, generator, arm, sample' %}

with panels as (
    select generator, judge from {{ ref('int_panels') }} where counted
),

ratings as (
    select {{ answer }}, 'rating' as scale, judge, expected_rating as score
    from {{ ref('int_ratings') }}
    where mode = 'blind' and counted

    union all
    select {{ answer }}, rubric, judge, expected_rating
    from {{ ref('stg_rubric_ratings') }}
    semi join panels using (generator, judge)
),

-- One order alone would carry the judge's position bias.
compared as (
    select
        {{ answer }}, judge,
        case when count(revision_score - round1_score) = 2 then avg(revision_score - round1_score) end as gain
    from {{ ref('stg_revision_verdicts') }}
    group by all
),

-- Where changed answers were never compared, the repeats alone would fake an effect of zero.
gains as (
    select {{ answer }}, grows_from, judge, if(is_repeat, 0, gain) as gain
    from (from {{ ref('int_answers') }} where is_compared)
    inner join {{ ref('int_comparison_panels') }} using (generator)
    left join compared using ({{ answer }}, judge)
    window cell as (partition by dataset, generator, arm, judge)
    qualify count(compared.judge) over cell > 0 or bool_and(coalesce(is_repeat, false)) over cell
),

-- A score that was planned but is missing has a row, with a null.
scores as (
    select * from ratings

    union all
    select {{ answer }}, scale, judge, null
    from (from {{ ref('int_answers') }} where failed)
    inner join (select distinct dataset, generator, scale, judge from ratings) using (dataset, generator)
    anti join ratings using ({{ answer }}, scale, judge)

    union all
    select {{ answer }}, 'classifier', '', classifier_score from {{ ref('int_answers') }}

    -- A comparison has no level of its own, so Round 1 is the zero of its scale.
    union all
    select {{ answer }}, 'pairwise', judge, gain from gains
    union all
    select distinct dataset, question_id, generator, grows_from, sample, 'pairwise', judge, 0 from gains
)

-- The other scales corroborate the judges: a generator that has no judge gets none of them.
select scores.*, lowest, highest
from scores
inner join {{ ref('int_scales') }} using (scale)
semi join panels using (generator)
semi join (from scores where score is not null) using (dataset, generator, arm, scale)
where {{ published('scale') }}
