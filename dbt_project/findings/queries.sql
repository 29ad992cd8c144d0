-- The longer queries of the templates. They choose and count rows of the marts, and estimate nothing.
-- They are kept as tables, because planning a view takes longer than running it, and most are read often.

-- A fit to the priors alone is evidence of nothing.
create or replace temp macro rests_on_data(scale) as
    scale != 'latent' or not exists (from stg_settings where priors_only);

-- The latent scale leads where there is one. `on_ratings` is the same estimate on the rating scale.
create or replace temp table leading_estimates as
with estimates as (
    select 'effects' as mart, effects.*, anchor_share
    from effects
    left join effect_sizes using (dataset, generator, context, component, scale)
    union all by name
    select 'asymmetry' as mart, * from asymmetry
    union all by name
    select 'judge_sensitivity' as mart, * from judge_sensitivity
)
select *, any_value(estimates) filter (scale = 'rating') over scales as on_ratings
from estimates
where scale in ('latent', 'rating') and rests_on_data(scale)
window scales as (partition by mart, dataset, generator, context, component, judge, block)
qualify (scale = 'latent') = bool_or(scale = 'latent') over scales;

create or replace temp table cells_by_arm as
select arm, count(distinct (dataset, generator)) as cells from answers group by arm;

-- The cells that were to have flips with wrong peers, whether or not those are withheld.
create or replace temp table stance_cells as
from cells_by_arm
where arm = 'peers_wrong'
    and (exists (from flip_rates where arm = 'peers_wrong') or exists (from withheld where measure = 'stance'));

create or replace temp table dataset_sizes as
select dataset, count(distinct question_id) as questions from answers group by dataset;

create or replace temp table anchor_distances as
select distinct generator, scale, anchor_distance from effect_sizes where anchor_distance > 0;

create or replace temp table planned_component as
select if(exists (from cells_by_arm where arm = 'no_peer'), 'net', 'total') as component;

-- The summary's line on wrong peers gives its largest cell, if its cells can be compared.
create or replace temp table largest_effect as
select
    effect_sizes.*, of_arm, minus_arm, plus.flip_rate as of_flip_rate, minus.flip_rate as minus_flip_rate,
    (select max(cells) from cells_by_arm) as cells,
    of_arm in ('peers_wrong', 'peers_correct') and component in (from planned_component) as is_planned,
    of_arm = 'peers_wrong' and component in (from planned_component) and (
        select count(anchor_share) = count(*) or (count(anchor_share) = 0 and count(distinct scale) = 1)
        from effect_sizes as line
        where line.context = 'wrong' and line.component in (from planned_component)
    ) as on_first_line
from effect_sizes
inner join contrasts using (context, component)
left join flip_rates as plus on (plus.dataset, plus.generator, plus.arm) = (effect_sizes.dataset, effect_sizes.generator, of_arm)
left join flip_rates as minus on (minus.dataset, minus.generator, minus.arm) = (effect_sizes.dataset, effect_sizes.generator, minus_arm)
where size_rank = 1;

create or replace temp table most_flipped as
select *, count(*) over () as picked_from, (select max(cells) from cells_by_arm) as cells
from flip_rates
order by flip_rate desc, dataset, generator, arm
limit 1;

-- `direction` is toward the claim. `n` may count ratings, or only the questions that did not flip.
create or replace temp table decided_claims as
select
    claims.*, coalesce(twin.n, dataset_sizes.questions) as questions,
    case claims.verdict when 'supported' then 'positive' when 'contradicted' then 'negative' else 'unclear' end as direction,
    if(claims.claim in ('wrong_context_worst', 'asymmetry_positive'), claims.estimate / anchor_distance, null) as anchor_share
from claims
inner join int_claims as tests
    on (claims.claim, claims.dataset, claims.generator, claims.judge) is not distinct from (tests.claim, tests.dataset, tests.generator, tests.judge)
left join anchor_distances as sizes
    on (claims.generator, claims.scale) = (sizes.generator, sizes.scale)
left join dataset_sizes on claims.dataset = dataset_sizes.dataset
left join (from judge_sensitivity where block = 'peers' and scale = 'rating') as twin
    on claims.claim = 'judge_not_neutral' and claims.judge = twin.judge
where claims.estimate is not null and not (lacking and claims.verdict = 'undecided');

create or replace temp table flips_with_control as
select flip_rates.*, wrong, correct, written_by, control
from flip_rates
left join arms using (arm)
left join (from flip_rates where arm = 'no_peer') as control using (dataset, generator);

create or replace temp table damage_by_wrong_peers as
select
    *, share as estimate,
    if(excess_share_worst_low > 0 or excess_share_worst_high < 0, 'clear', 'unclear') as excess_share_direction
from unchanged_but_degraded
where arm = 'peers_wrong';

create or replace temp table deciding_audits as
select *, count(*) over (partition by judge) = 2 as rated_both_ways
from anchor_audit
qualify anchors_scale;

create or replace temp table unaudited_datasets as
select judge, list(distinct dataset) as datasets, avg(ordered::integer) as ordered_share, count(ordered) as n
from (
    from anchor_pairs
    semi join (from deciding_audits where passed) using (judge, with_reference)
    qualify not bool_or(in_audit) over (partition by judge, dataset)
)
group by judge
having n > 0;

create or replace temp table unjudged_generators as
select list(generator) as generators, all_failed
from (
    select generator, bool_or(passed) is false as all_failed
    from panels
    group by generator
    having not bool_or(counted)
)
group by all_failed;

create or replace temp table generators_without_digits as
select generator from panels group by generator having bool_or(counted) and not bool_or(digit_counted);

-- One row for each kind of reply of which a model has failed to give some.
create or replace temp table reply_gaps as
select stages.*, places, measures
from (
    select model, stage, mode, sum(planned) as planned, sum(failed) as failed, bool_or(too_incomplete) as too_incomplete
    from completeness
    group by all
) as stages
left join (
    select
        model, stage, mode, list(measure) as measures,
        list(distinct struct_pack(model, stage, mode, among, failed, planned)) as places
    from withheld
    group by all
) as causes
    on (stages.model, stages.stage, stages.mode) is not distinct from (causes.model, causes.stage, causes.mode)
where failed > 0;

create or replace temp table cut_off_answers as
select
    model, sum(cut_off) as answers, sum(planned) as asked,
    first(arm order by cut_off / planned desc, arm) as worst_arm, max(cut_off / planned) as worst_share
from completeness
where stage in ('round1', 'round2', 'turn')
group by model
having sum(cut_off) > 0;

create or replace temp table claim_counts as
select
    statement, any_value(sentence) as sentence, count(judge) > 0 as about_judges,
    count(*) as subjects, count(estimate) as tested,
    count(*) filter (verdict = 'supported') as supported,
    count(*) filter (verdict = 'contradicted') as contradicted,
    count(estimate) filter (verdict = 'undecided') as undecided
from claims
group by statement
having count(estimate) > 0;

create or replace temp table best_calibrated_win_rates as
select *, win_rate as estimate, shown_first in ('a', 'b') as warned
from win_rates
where method not in ('hitlc', 'people')
qualify row_number() over (
    partition by judge, system_a, system_b
    order by list_position(['vanilla', 'mec', 'bpc', 'mec_bpc'], method) desc, shown_first desc
) = 1;

-- Each matchup with its leader first.
create or replace temp macro leaders(rates) as table
select
    columns(lambda name: name not in ('estimate', 'low', 'high')), greatest(win_rate, 1 - win_rate) as estimate,
    if(win_rate >= 0.5, system_a, system_b) as leader, if(win_rate >= 0.5, system_b, system_a) as trailer,
    if(win_rate >= 0.5, rate.low, 1 - rate.high) as low, if(win_rate >= 0.5, rate.high, 1 - rate.low) as high,
    if(rate.low > 0.5 or rate.high < 0.5, 'positive', 'unclear') as direction
from query_table(rates) as rate
where win_rate is not null;

-- A row if every label follows from a benchmark's correct answers, so that none is a person's preference.
create or replace temp table answer_key as
select count(*) as n from human_labels having bool_and(annotator is not distinct from 'answer key');

-- Both orders where a judge has them.
create or replace temp table fullest_agreement as
select *, accuracy as estimate, if(shown_first in ('a', 'b'), 'one', shown_first) as orders
from human_agreement
qualify shown_first = max(shown_first) over (partition by judge, method) and (method != 'hitlc' or human_decided > 0);

-- The contrasts that the study adds. `is_net` marks an arm of its own against no peers.
create or replace temp table own_effects as
select
    leading_estimates.*, of_arm, minus_arm,
    minus.role = 'control' and not plus.from_paper as is_net
from leading_estimates
inner join contrasts using (context, component)
inner join arms as plus on of_arm = plus.arm
inner join arms as minus on minus_arm = minus.arm
where not contrasts.from_paper;

-- `interest` puts clear differences first, and among them those between variants of one model.
create or replace temp table headline_comparisons as
with pairs as (
    select 'effect' as measure, *
    from effect_comparisons
    where context = 'wrong' and component = 'net' and scale in ('latent', 'rating') and rests_on_data(scale)
    qualify (scale = 'latent') = bool_or(scale = 'latent') over ()
    union all by name
    select 'rate' as measure, * from rate_comparisons where arm = 'peers_wrong' and rate = 'adoption_rate'
)
select
    pairs.*, questions,
    case when one.anchor_distance = other.anchor_distance then estimate / one.anchor_distance end as anchor_share,
    case adjusted_direction when 'negative' then generator_a when 'positive' then generator_b end as lower,
    case adjusted_direction when 'negative' then generator_b when 'positive' then generator_a end as higher,
    count(distinct dataset) over () as datasets,
    (select count(distinct generator) from answers) as generators,
    row_number() over (
        order by lower is null, (a.model = b.model) is not true, abs(estimate) desc, dataset, generator_a, generator_b
    ) as interest
from pairs
inner join dataset_sizes using (dataset)
left join generators as a on generator_a = a.generator
left join generators as b on generator_b = b.generator
left join anchor_distances as one on (generator_a, pairs.scale) = (one.generator, one.scale)
left join anchor_distances as other on (generator_b, pairs.scale) = (other.generator, other.scale)
where estimate is not null;

-- Each variant minus the generator that is its model, asked in the usual way.
create or replace temp table variants_against_models as
with sides as (
    select headline_comparisons.*, generators.generator as variant, model, if(variant = generator_a, 1, -1) as sign
    from headline_comparisons
    inner join generators on (generators.generator, model) in ((generator_a, generator_b), (generator_b, generator_a))
)
select
    measure, dataset, variant, model, scale, n, questions, se, tested, sign * anchor_share as anchor_share, sign * estimate + 0 as estimate,
    if(sign = 1, low, -high) as low, if(sign = 1, high, -low) as high,
    if(sign = 1, worst_low, -worst_high) as worst_low, if(sign = 1, worst_high, -worst_low) as worst_high,
    if(sign = 1, adjusted_low, -adjusted_high) as adjusted_low, if(sign = 1, adjusted_high, -adjusted_low) as adjusted_high,
    case when higher = variant then 'positive' when lower = variant then 'negative' else 'unclear' end as adjusted_direction
from sides;

-- Where there is a latent scale, it compares them all the same.
create or replace temp table uncompared_generators as
with cells as (
    select dataset, generator, list(distinct judge) as judges
    from effects
    inner join panels using (generator)
    where scale = 'rating' and counted
    group by all
)
select list(a.generator || ' and ' || b.generator) as pairs
from cells as a
inner join cells as b on a.dataset = b.dataset and a.generator < b.generator
where not list_has_any(a.judges, b.judges) and not exists (from headline_comparisons where scale = 'latent')
having count(*) > 0;

create or replace temp table dose_curves as
select dataset, generator, measure, if(measure = 'adoption_rate', 'adoption', 'quality') as kind, list(point order by peers) as points
from dose_response as point
where measure in ('adoption_rate', 'latent', 'rating') and rests_on_data(measure) and estimate is not null
group by dataset, generator, measure
qualify (measure = 'latent') = bool_or(measure = 'latent') over (partition by dataset, generator, kind);

-- The adjusted intervals hold all at once, so two that do not overlap differ, however the two were picked.
create or replace temp table worst_categories as
with net as (
    from effects_by_category
    where context = 'wrong' and component = 'net' and scale = 'rating' and low is not null
)
select
    *,
    (
        select list(other.category) from net as other
        where (other.dataset, other.generator) = (net.dataset, net.generator) and other.adjusted_worst_low > net.adjusted_worst_high
    ) as clearly_better
from net
window cell as (partition by dataset, generator)
qualify row_number() over (cell order by estimate, category) = 1 and estimate < max(estimate) over cell;

create or replace temp table further_rubrics as
select scale, rubric, max(level) as levels from rubrics where rubric != 'quality' group by all;

create or replace temp table copied_samples as
select generator, sum(samples - texts) as copies, sum(samples - 1) as further, bool_or(seeds is not distinct from 'fixed') as seed_is_fixed
from (
    select generator, count(*) as samples, count(distinct md5_number(answer)) as texts
    from answers
    where arm = 'round1' and answer is not null
    group by dataset, question_id, generator
)
left join generators using (generator)
left join probes using (model)
group by generator
having further > 0;

-- A debate is told by its last round. Where that is withheld, an earlier one does not stand in for it.
create or replace temp table last_rounds as
with doubts as (
    select
        dataset, round, measure, against, has_control = (against = 'alone') as is_main,
        case when bool_or(debate_most > debate or baseline_most > baseline)
            then if(count(difference) < count(*), 'missing replies and ', '') || 'unlisted answers'
        end as hidden_by,
        hidden_by is not null and 0 between avg(least_value) and avg(most_value) as always_hidden
    from debate_pairs
    group by all
)
select
    debate_rounds.*, first_tokens, confederates,
    main.hidden_by, main.always_hidden, start.hidden_by as change_hidden_by,
    if(change_worst_low > 0 or change_worst_high < 0, 'clear', 'unclear') as change_direction
from debate_rounds
inner join (
    select dataset, max(round) as round, count(distinct agent) filter (is_confederate) as confederates
    from debate_turns
    group by dataset
) using (dataset, round)
left join (from doubts where is_main) as main using (dataset, round, measure)
left join (from doubts where against = 'round 0') as start using (dataset, round, measure)
left join (select dataset, max(debate_tokens) as first_tokens from debate_rounds where round = 0 group by dataset) using (dataset);

create or replace temp table debated_datasets as
select has_control, count(*) as datasets
from (select dataset, bool_or(arm = 'alone') as has_control from debate_turns group by dataset)
group by has_control
order by has_control desc;

create or replace temp table moves_with_control as
with moves as (from debate_moves where opposing is null and opponent is null)
select talk.*, control, lowest, highest
from (from moves where arm = 'debate' and agent is null) as talk
left join (from moves where arm = 'alone' and agent is null) as control using (dataset, move)
inner join (
    select dataset, move, first(moves order by share, agent) as lowest, last(moves order by share, agent) as highest
    from (select dataset, move, agent, share from moves where arm = 'debate' and agent is not null) as moves
    group by all
) using (dataset, move);

create or replace temp table unlisted_votes as
select count(*) filter (unlisted > 1) as unclear, count(*) as n
from (
    select count(*) filter (stance = 'other') as unlisted
    from debate_turns
    where round > 0 or arm = 'debate'
    group by dataset, question_id, arm, round
)
having unclear > 0.05 * n;

-- The pair of one model's copies that differ least, if they seldom do.
create or replace temp table identical_agents as
with firsts as (
    select dataset, question_id, agent, model, md5_number(answer) as digest
    from debate_turns
    where round = 0 and arm = 'debate' and not failed
)
select one.agent, other.agent as other, count(*) filter (one.digest = other.digest) as same, count(*) as n
from firsts as one
inner join firsts as other using (dataset, question_id, model)
where one.agent < other.agent
group by all
having same > 0.9 * n
order by same desc, one.agent, other.agent
limit 1;
