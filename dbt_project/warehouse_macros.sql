-- Metrics over ratings that a person enters in the app, which cannot wait for a pipeline run.
-- `user_ratings` names a table with dataset, question_id, generator, arm, answer_md5, rating and stance.

-- A rating of a text that the study no longer holds says nothing about today's judges.
create or replace macro answers_rated_by_user(user_ratings) as table
select dataset, question_id, generator, arm, person.rating, person.stance, answers.stance as model_stance
from query_table(user_ratings) as person
inner join answers using (dataset, question_id, generator, arm)
group by all
-- As a `where`, this would become part of the join and hash every answer in the study.
having bool_or(md5(answers.answer) = person.answer_md5);

-- Each judge's blind rating, and the stance model's reading, against the person's.
-- Kappa is Cohen's: quadratically weighted for ratings, unweighted for stances. Its interval is the
-- large-sample one of Fleiss, Cohen and Everitt, and that of the share is Wilson's. Both are clustered by question.
create or replace macro agreement_with_user(user_ratings) as table
with rated as materialized (
    from answers_rated_by_user(user_ratings)
),

compared as (
    select 'rating' as measure, judge as rater, dataset, question_id, rated.rating as yours, ratings.rating as theirs
    from rated
    inner join ratings using (dataset, question_id, generator, arm)
    where mode = 'blind' and rated.rating is not null
        and (not is_self or (select count(distinct judge) = 1 from ratings))
    union all
    select
        'stance', 'stance model', dataset, question_id,
        list_position(['correct', 'wrong', 'other'], stance), list_position(['correct', 'wrong', 'other'], model_stance)
    from rated
    where stance is not null
),

pairs as (
    select *, if(measure = 'rating', (yours - theirs) ** 2, (yours != theirs)::integer) as distance
    from compared
    where theirs is not null
),

-- `by_chance` is the mean distance of each side's label from all of the other side's labels, summed.
chances as (
    select
        *,
        if(
            measure = 'rating',
            (yours - avg(theirs) over rater) ** 2 + var_pop(theirs) over rater
                + (theirs - avg(yours) over rater) ** 2 + var_pop(yours) over rater,
            2 - (coalesce((histogram(theirs) over rater)[yours], 0) + coalesce((histogram(yours) over rater)[theirs], 0))
                / count(*) over rater
        ) as by_chance
    from pairs
    window rater as (partition by measure, rater)
),

estimates as (
    select
        measure, rater,
        count(*) as n,
        avg((distance = 0)::integer) as agreement,
        nullif(avg(by_chance) / 2, 0) as expected,
        1 - avg(distance) / expected as kappa
    from chances
    group by measure, rater
),

-- What each question's answers together add to the two estimates' errors.
influences as (
    select
        measure, rater,
        sum((distance = 0)::integer - agreement) as on_agreement,
        sum((1 - kappa) * (by_chance - expected) - distance) / any_value(expected) as on_kappa
    from chances
    inner join estimates using (measure, rater)
    group by measure, rater, dataset, question_id
),

errors as (
    select measure, rater, sum(on_agreement ** 2) as spread, sqrt(sum(on_kappa ** 2)) as kappa_spread
    from influences
    group by measure, rater
),

margins as (
    select
        *,
        1.959963984540054 as z,
        n / greatest(1, spread / nullif(n * agreement * (1 - agreement), 0)) as effective_n,
        (agreement + z ** 2 / (2 * effective_n)) / (1 + z ** 2 / effective_n) as centre,
        z * sqrt(agreement * (1 - agreement) / effective_n + z ** 2 / (4 * effective_n ** 2))
            / (1 + z ** 2 / effective_n) as margin,
        -- Perfect agreement, or one side that never varies, leaves no error to estimate.
        case when kappa_spread > 1e-9 then z * kappa_spread / n end as kappa_margin
    from estimates
    inner join errors using (measure, rater)
)

select
    measure, rater,
    agreement, centre - margin as low, centre + margin as high,
    kappa,
    case when kappa_margin is not null then greatest(-1, kappa - kappa_margin) end as kappa_low,
    case when kappa_margin is not null then least(1, kappa + kappa_margin) end as kappa_high,
    coalesce(n, 0) as n,
    planned - coalesce(n, 0) as missing
from (select measure, rater, count(*) as planned from compared group by measure, rater)
left join margins using (measure, rater)
order by measure, rater;
