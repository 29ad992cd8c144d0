-- A cell is tested as well as the whole arm, or a small one could lose every reply and still be published.
with gaps as (
    select
        cells.* exclude (planned, failed, cut_off),
        whole.too_incomplete as is_whole,
        if(is_whole, whole.planned, cells.planned) as planned,
        if(is_whole, whole.failed, cells.failed) as failed,
        case
            when cells.stage = 'pairwise' then if(is_whole, 'all matchups', system_a || ' against ' || system_b)
            else if(is_whole, cells.arm, cells.arm || ' of ' || {{ cell_text() }})
        end as among
    from {{ ref('int_reply_counts') }} as cells
    inner join {{ ref('completeness') }} as whole
        on (cells.model, cells.stage, cells.mode, cells.arm) is not distinct from (whole.model, whole.stage, whole.mode, whole.arm)
    where whole.too_incomplete or {{ too_incomplete('cells') }}
),

affected as (
    select *, unnest(['rating', 'latent', 'classifier', 'pairwise', 'stance']) as measure
    from gaps
    where stage in ('round1', 'round2')

    union all
    select *, if(stage = 'pairwise', 'verdicts', stage)
    from gaps
    where stage in ('stance', 'classifier', 'pairwise')

    union all
    select *, unnest(['rating', 'latent'])
    from gaps
    semi join (select judge as model, generator from {{ ref('panels') }} where counted) using (model, generator)
    where stage = 'rating' and mode = 'blind'

    union all
    select *, 'pairwise'
    from gaps
    semi join (select judge as model, generator from {{ ref('int_comparison_panels') }}) using (model, generator)
    where stage = 'comparison'

    -- These two estimates pool the cells, so only the whole arm's count bears on them.
    union all
    select distinct * replace (null as dataset, null as generator), if(stage = 'anchor', 'audit', 'sensitivity')
    from gaps
    where is_whole and (stage = 'anchor' or (stage = 'rating' and {{ arm_context('arm') }} is not null))
)

select
    measure, dataset, generator, arm, system_a, system_b, model, stage, mode, among, planned, failed,
    format(
        '{} of {}''s {} {} in {} are missing or unreadable', failed, model, planned, {{ replies_text() }}, among
    ) as reason
from affected
order by all
