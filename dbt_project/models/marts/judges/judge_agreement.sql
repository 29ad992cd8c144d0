with ratings as (
    select hash(dataset, question_id) as question, hash(generator, arm, sample) as answer, mode, judge, rating, panel
    from {{ ref('int_pooled_ratings') }}
    cross join (values ('all'), ('counted')) as panels (panel)
    -- A repeated text's blind ratings are the same calls again.
    where (is_new_text or mode != 'blind') and rating is not null and not is_self and (digit_counted or panel = 'all')
),

pairable as (
    select * from ratings
    semi join (
        select mode, panel, question, answer from ratings group by all having count(*) > 1
    ) using (mode, panel, question, answer)
),

-- Krippendorff's ordinal distance is the squared difference of midranks. These are centred on zero.
midranks as (
    select
        mode, panel, rating,
        sum(count(*)) over (partition by mode, panel order by rating) - count(*) / 2
            - sum(count(*)) over (partition by mode, panel) / 2 as midrank
    from pairable
    group by mode, panel, rating
),

units as (
    select
        mode, panel, question, answer,
        count(*) as size,
        count(*) * var_samp(midrank) as observed,
        sum(midrank * midrank) as expected
    from pairable
    inner join midranks using (mode, panel, rating)
    group by all
),

totals as (
    select
        mode, panel,
        fsum(observed) / fsum(expected) as ratio,
        favg(expected) as mean_expected,
        avg(size) as mean_size,
        sum(size)::double as ratings,
        1 - 1 / sum(size) as correction
    from units
    group by all
    having max(expected) > 0
),

-- The delta method holds the midranks fixed. They lie within half the number of ratings of zero.
terms as (
    select
        mode, panel, question,
        1 - correction * ratio as _coefficient,
        correction * observed as _distance,
        expected as _by_chance,
        mean_expected as _expected,
        mean_size * ratings * ratings / 2 as _furthest,
        mean_size * ratings * ratings / 4 as _most_by_chance
    from units
    inner join totals using (mode, panel)
),

alphas as (
    from {{ coefficient('terms', 'mode, panel', 'question') }}
)

select
    mode, judges,
    {{ named('everyone', 'krippendorff_alpha', first=true) }},
    {{ named('counted', 'panel_alpha') }}
from (select mode, count(distinct judge) as judges from pairable group by mode)
inner join (from alphas where panel = 'all') as everyone using (mode)
left join (from alphas where panel = 'counted') as counted using (mode)
order by mode
