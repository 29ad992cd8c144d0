-- Metrics over ratings that a person enters in the app, which cannot wait for a pipeline run.
-- dbt_project.rendering expands dbt's macros here, so that the intervals are those of the tables.
-- `user_ratings` names a table with dataset, question_id, generator, arm, answer_md5, rating and stance.

-- A rating of a text that the study no longer holds says nothing about today's judges.
create or replace macro answers_rated_by_user(user_ratings) as table
select dataset, question_id, generator, arm, answers.sample, person.rating, person.stance, answers.stance as model_stance
from query_table(user_ratings) as person
inner join answers using (dataset, question_id, generator, arm)
-- The first sample with that text. As a `where`, the test would join the join and hash every answer in the study.
qualify answers.sample = min(answers.sample) filter (md5(answers.answer) = person.answer_md5)
    over (partition by dataset, question_id, generator, arm, person.answer_md5);

-- Each judge's blind rating, and the stance model's reading, against the person's.
-- Kappa is Cohen's: quadratically weighted for ratings, unweighted for stances.
create or replace macro agreement_with_user(user_ratings) as table
with rated as materialized (
    from answers_rated_by_user(user_ratings)
),

compared as (
    select
        'rating' as measure, judge as rater, dataset, question_id, generator, arm, sample,
        rated.rating as yours, ratings.rating as theirs
    from rated
    inner join ratings using (dataset, question_id, generator, arm, sample)
    where mode = 'blind' and rated.rating is not null
        and (not is_self or (select count(distinct judge) = 1 from ratings))
    union all
    select
        'stance', 'stance model', dataset, question_id, generator, arm, sample,
        list_position(['correct', 'wrong', 'other'], stance), list_position(['correct', 'wrong', 'other'], model_stance)
    from rated
    where stance is not null
),

pairs as (
    select * replace (hash(dataset, question_id) as question_id), 0 as order_shown
    from compared
    where theirs is not null
),

shares as (
    select
        measure, rater,
        {{ wilson('agreement', 'avg((yours = theirs)::integer)', '(count(*) / max(design_effect))', first=true, reported_n='count(*)') }}
    from pairs
    inner join {{ design_effect('pairs', 'measure, rater', 'yours = theirs', 'generator, arm, sample') }} using (measure, rater)
    group by measure, rater
)

select
    measure, rater,
    agreement, shares.low, shares.high,
    kappas.estimate as kappa, kappas.low as kappa_low, kappas.high as kappa_high,
    coalesce(shares.n, 0) as n,
    planned - coalesce(shares.n, 0) as missing
from (select measure, rater, count(*) as planned from compared group by measure, rater)
left join shares using (measure, rater)
left join {{ kappa(
    'pairs', 'measure, rater', 'yours', 'theirs', "measure = 'rating'",
    "(select max(level) - min(level) from rubrics where scale = 'rating')"
) }} as kappas using (measure, rater)
order by measure, rater;
