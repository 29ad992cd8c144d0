{% set answer = 'dataset, question_id, generator, arm, sample' %}

-- A person's rating of a text counts once, however often it was drawn.
with rated as materialized (
    select
        dataset, question_id, generator, given.arm, answers.sample, rating,
        null::varchar as stance, null::varchar as model_stance
    from {{ ref('human_ratings') }} as given
    inner join {{ ref('answers') }} as answers using (dataset, question_id, generator, arm)
    qualify md5(answer) = answer_md5 and is_current and row_number() over (
        partition by dataset, question_id, generator, answer_md5, annotator
        order by md5(answer) = answer_md5 and is_current desc, source desc, given.arm, answers.sample, drawn_for, rating
    ) = 1
),

agreements as (
    {{ agreement_with_people('rated', ref('ratings'), ref('rubrics')) }}
),

scored as (
    select judge, dataset, question_id, rated.rating as level, expected_rating as score
    from rated
    inner join {{ ref('ratings') }} using ({{ answer }})
    where {{ is_impartial_and_blind(ref('ratings')) }} and expected_rating is not null
),

-- For each score, how many of each level's answers lie below it, a tie counting half.
ranks as (
    select
        judge, score, level as other_level,
        sum(answers) over (partition by judge, level) as others,
        sum(answers) over (partition by judge, level order by score) - answers / 2 as below
    from (
        select judge, score, levels.level, count(*) filter (scored.level = levels.level) as answers
        from scored
        inner join (select distinct judge, level from scored) as levels using (judge)
        group by all
    )
),

orderings as (
    select judge, score, level, sum(others) as rivals, sum(if(level > other_level, below, others - below)) as ordered
    from (select distinct judge, score, level from scored)
    inner join ranks using (judge, score)
    where level != other_level
    group by all
),

-- The mean of these terms is the AUC, and their spread gives its variance, as DeLong's placements do.
terms as (
    select
        judge, dataset, question_id,
        sum(ordered) over by_judge / sum(rivals) over by_judge as auc,
        auc + 2 * (ordered - auc * rivals) / avg(rivals) over by_judge as term
    from scored
    inner join orderings using (judge, score, level)
    window by_judge as (partition by judge)
),

measures as (
    select rater as judge, 'agreement' as measure, agreement as estimate, low, high from agreements
    union all
    select rater, 'kappa', kappa, kappa_low, kappa_high from agreements
    union all
    select judge, 'auc', estimate, low, high from {{ clustered('terms', 'judge', 'term', '1', '0') }}
)

select judge, measure, estimate, n, low, high, missing
from measures
inner join (select rater as judge, n, missing from agreements) using (judge)
where estimate is not null
order by judge, measure
