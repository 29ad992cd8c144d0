with answers as (
    select * from {{ source('raw', 'answers') }}
),

-- An answer that never came is its generator's failure, not that of the models which would have read it.
failed_answers as (
    select dataset, question_id, generator, arm from answers where failed
),

-- A missing stance or score is a failure only if one was asked for.
readings as (
    {% for stage, column, model in [('stance', 'stance', 'stance_model'), ('classifier', 'classifier_score', 'classifier')] %}
    select
        (select any_value({{ model }}) from {{ source('raw', 'settings') }}) as model,
        '{{ stage }}' as stage, dataset, generator, arm, false as failed
    from answers
    where {{ column }} is not null
    union all
    {% endfor %}
    select model, stage, dataset, generator, arm, true
    from {{ source('raw', 'failures') }}
    anti join failed_answers using (dataset, question_id, generator, arm)
    where stage in ('stance', 'classifier')
),

replies as (
    select generator as model, if(arm = 'round1', 'round1', 'round2') as stage, dataset, generator, arm, failed, cut_off
    from answers

    union all by name
    select * from readings

    union all by name
    select
        judge as model,
        if(generator is null, 'anchor', 'rating') as stage,
        case when generator is not null then mode when with_reference then 'with_reference' else 'without_reference' end as mode,
        dataset, generator, arm,
        rating is null as failed
    from {{ source('raw', 'ratings') }}
    anti join failed_answers using (dataset, question_id, generator, arm)

    union all by name
    select judge as model, 'comparison' as stage, dataset, generator, arm, revision_score is null as failed
    from {{ source('raw', 'revision_verdicts') }}
    anti join failed_answers using (dataset, question_id, generator, arm)

    union all by name
    select judge as model, 'pairwise' as stage, method as mode, system_a, system_b, winner is null as failed
    from {{ ref('pairwise_scores') }}
)

select
    model, stage, mode, arm, dataset, generator, system_a, system_b,
    count(*) as planned,
    count(*) filter (failed) as failed,
    count(*) filter (cut_off) as cut_off
from replies
group by all
