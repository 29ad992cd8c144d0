with gaps as (
    select * from {{ ref('completeness') }} where too_incomplete
),

affected as (
    select gaps.*, model as generator, unnest(['rating', 'latent', 'classifier', 'pairwise', 'stance']) as measure
    from gaps
    where stage in ('round1', 'round2')

    union all
    select gaps.*, generator, stage
    from gaps
    inner join (select distinct generator, arm from {{ source('raw', 'answers') }}) using (arm)
    where stage in ('stance', 'classifier')

    union all
    select gaps.*, panels.generator, unnest(['rating', 'latent'])
    from gaps
    inner join {{ ref('panels') }} as panels on gaps.model = panels.judge and panels.counted
    where stage = 'rating' and mode = 'blind'

    union all
    select gaps.*, generator, 'pairwise'
    from gaps
    inner join {{ ref('int_comparison_panels') }} as panels on gaps.model = panels.judge
    where stage = 'comparison'

    union all
    select gaps.*, null, if(stage = 'anchor', 'audit', 'sensitivity')
    from gaps
    where stage = 'anchor' or (stage = 'rating' and {{ arm_context('arm') }} is not null)
)

select
    measure, generator, arm, model, stage, mode, planned, failed,
    format(
        '{} of {}''s {} {} in {} are missing or unreadable', failed, model, planned, {{ replies_text() }}, arm
    ) as reason
from affected
order by all
