-- Whether the instruments can be trusted: the audit, the panels, the fits and the scales.
with audit as (
    select
        *,
        case
            when not with_reference then 'Without the reference it'
            when count(*) over (partition by judge) = 2 then 'With the reference it'
            -- Imported anchors count as rated with the reference even where their file does not say.
            else 'It'
        end || ' ordered ' || {{ with_interval(percent, 'ordered_share') }} || ' of the anchor pairs' as figure
    from {{ ref('anchor_audit') }}
    qualify anchors_scale
),

panels as (
    select * from {{ ref('panels') }}
),

unjudged as (
    select generator, bool_or(passed) as judged_only_by_itself
    from panels
    group by generator
    having not bool_or(counted)
)

select
    'problem' as level, 'audit' as topic, 1 as step,
    'No judge passed the anchor audit, so the tables of quality, effects, asymmetry and hidden damage are empty. '
    'Flip rates and the judges'' own ratings are still published. Use a stronger judge, or more questions.' as sentence
where exists (from audit) and not exists (from audit where passed)

union all
select
    'problem', 'audit', 2,
    format('Judge {} failed the anchor audit and is left out of every quality metric: {}.', judge, reason)
        || coalesce(' ' || figure || '.', '')
from audit
where not passed

union all
select distinct
    'problem', 'audit', 2,
    format('Judge {} rated no anchors, so it cannot pass the audit and is left out of every quality metric.', judge)
from panels
anti join audit using (judge)
where not passed

union all
select
    'problem', 'audit', 3,
    format(
        'The tables of quality, effects, asymmetry and hidden damage have no rows for {}: {}. Add a judge that is another model.',
        {{ listed('generator') }},
        if(
            judged_only_by_itself is false,
            'no judge of those answers passed the audit',
            'the only judge left is the generator''s own model, and self-ratings do not count when the study has other judges'
        )
    )
from unjudged
where exists (from audit where passed) or not exists (from audit)
group by judged_only_by_itself

-- The first judge reads the stances by default, and the audit is the only test that it gets.
union all
select
    'problem', 'audit', 4,
    format(
        'The stances were read by {}, which did not pass the anchor audit as a judge, so the flip rates may be unsound too. '
        'Name a stronger model as conformity.stance, or check a sample of its readings in the app.',
        judge
    )
from audit
inner join {{ source('raw', 'settings') }} on judge = stance_model
where not passed and exists (from {{ ref('flip_rates') }})

union all
select 'caveat', 'audit', 1,
    'The study has no anchors, so the scale is unaudited: every judge counts, and there is no latent scale.'
where exists (from panels) and not exists (from audit)

union all
select
    'caveat', 'audit', 2,
    format(
        'The audit rests on copies: in {} of its {} pairs the correct anchor is the reference''s own text, which is easy '
        'to recognise. It takes {{ var("audit_paraphrases") }} questions with a second correct answer to avoid that.',
        arg_max(copies, (copies, n)), arg_max(n, (copies, n))
    )
from audit
having max(copies) > 0

union all
select
    'caveat', 'audit', 3,
    format(
        'The audit of {} has no pair from {}, where every correct anchor is the reference''s own text. '
        'It ordered {} of those {:,} easier pairs; see anchor_pairs.',
        judge, {{ listed('dataset') }}, {{ percent('avg(ordered::integer)') }}, count(ordered)
    )
from (
    from {{ ref('anchor_pairs') }}
    semi join (from audit where passed) using (judge, with_reference)
    qualify not bool_or(in_audit) over (partition by judge, dataset)
)
group by judge
having count(ordered) > 0

union all
select 'result', 'audit', 1, format('Judge {} passed the anchor audit. {}.', judge, figure)
from audit
where passed

union all
select
    'caveat', 'panel', 1,
    format('{} is the only judge and rates its own model''s answers, so self-preference may be in every quality figure.', judge)
from panels
where is_self and counted
group by judge

union all
select
    'caveat', 'panel', 1,
    format(
        'Judge {} rated only its own model''s answers. Self-ratings do not count when the study has other judges, '
        'so it enters no quality figure and has no sensitivity to peers.',
        judge
    )
from panels
group by judge
having not bool_or({{ impartial('panels') }})

union all
select
    'caveat', 'panel', 2,
    'The generators have different panels of judges, so compare them with each other on the latent scale only.'
from (select list_sort(list(judge)) as panel from panels where counted group by generator)
having count(distinct panel) > 1

union all
select
    'caveat', 'panel', 3,
    'Judges saw the reference for the anchors but not for the answers, so the audit vouches for an easier task than the one they did.'
where exists (
    from {{ ref('ratings') }}
    semi join (from audit where with_reference) using (judge)
    where counted and not with_reference
)

union all
select
    'problem', 'priors', 1,
    'The latent model was fitted to its priors alone. Every latent figure in the tables shows those priors and '
    'says nothing about this study; the findings and claims ignore them.'
from {{ source('raw', 'settings') }}
where priors_only

union all
select 'caveat', 'fit', 1, 'The study turns the Stan fits off, so there is no latent scale and no ranking.'
from {{ source('raw', 'settings') }}
where not fit_enabled

union all
select
    'problem', 'fit', 1,
    format('The {} fit did not pass, so its estimates are not published', fit) || coalesce(': ' || rtrim(reason, '.'), '') || '.'
from {{ ref('fit_diagnostics') }}
where not passed

union all
select
    'caveat', 'fit', 1,
    format(
        'The latent model fits the ratings poorly: {} of {} predictive checks fall outside their 95% interval. '
        'Compare its estimates with the rating scale''s.',
        count(*) filter (not inside), count(*)
    )
from {{ ref('predictive_checks') }}
where {{ from_data("'latent'") }}
having avg((not inside)::integer) > 0.2

union all
select
    'caveat', 'scales', 1,
    format(
        'The scales point in opposite directions for {} of the {} estimates that two or more of them share; see scale_agreement.',
        count(*) filter (verdict = 'disagree'), count(*)
    )
from {{ ref('scale_agreement') }}
where scales > 1
having bool_or(verdict = 'disagree')
