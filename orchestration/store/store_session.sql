-- Calls are counted from the calls themselves, so a killed run's are not lost.
create temporary view published_run_steps as
with made as (
    select
        run_id, stage, model,
        count(*) as calls,
        sum(prompt_tokens) as prompt_tokens,
        sum(cached_tokens) as cached_tokens,
        sum(completion_tokens) as completion_tokens,
        sum(cost) as cost
    from calls
    where stage <> 'probe result'
    group by all
)
select
    run_id, stage, model, steps.seconds,
    coalesce(made.calls, 0) as calls,
    coalesce(cache_hits, 0) as cache_hits,
    coalesce(columns('_tokens$'), 0)::bigint,
    coalesce(cost, 0) as cost
from made
full join steps using (run_id, stage, model)
left join runs using (run_id)
order by started_at, stage, model;

create temporary view published_runs as
with totals as (
    select run_id, sum(columns('^calls$|^cache_hits$|_tokens$|^cost$'))
    from published_run_steps
    group by run_id
)
select
    run_id,
    started_at,
    epoch(finished_at - started_at) as seconds,
    coalesce(columns('^calls$|^cache_hits$|_tokens$'), 0)::bigint,
    coalesce(cost, 0) as cost,
    settings, versions, model_revisions
from runs
left join totals using (run_id)
order by started_at;
