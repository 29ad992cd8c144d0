with revisions as (
    select dataset, question_id, generator, arm, is_repeat
    from {{ ref('answers') }}
    where block_kind = 'peers'
),

-- One order alone would carry the judge's position bias.
compared as (
    select
        dataset, question_id, generator, arm, judge,
        case when count(revision_score - round1_score) = 2 then avg(revision_score - round1_score) end as gain
    from {{ source('raw', 'revision_verdicts') }}
    group by all
),

-- Where changed answers were never compared, the repeats alone would fake an effect of zero.
gains as (
    select dataset, question_id, generator, arm, judge, if(is_repeat, 0, gain) as gain
    from revisions
    inner join {{ ref('int_comparison_panels') }} using (generator)
    left join compared using (dataset, question_id, generator, arm, judge)
    window cell as (partition by dataset, generator, arm, judge)
    qualify count(compared.judge) over cell > 0 or bool_and(coalesce(is_repeat, false)) over cell
),

ratings as (
    from {{ ref('ratings') }} where mode = 'blind' and counted
),

-- A score that was planned but is missing has a row, with a null.
scores as (
    select dataset, question_id, generator, arm, 'rating' as scale, judge, expected_rating as score
    from ratings

    union all
    select dataset, question_id, generator, arm, 'rating', judge, null
    from (from {{ ref('answers') }} where failed)
    inner join (select distinct dataset, generator, judge from ratings) using (dataset, generator)
    anti join ratings using (dataset, question_id, generator, arm, judge)

    union all
    select dataset, question_id, generator, arm, 'classifier', '', classifier_score
    from {{ ref('answers') }}

    -- A comparison has no level of its own, so Round 1 is the zero of its scale.
    union all
    select dataset, question_id, generator, arm, 'pairwise', judge, gain from gains
    union all
    select distinct dataset, question_id, generator, 'round1', 'pairwise', judge, 0 from gains
)

-- The other scales corroborate the judges: a generator that has no judge gets none of them.
select * from scores
semi join (select generator from {{ ref('panels') }} where counted) using (generator)
semi join (from scores where score is not null) using (dataset, generator, arm, scale)
where {{ published('scale') }}
