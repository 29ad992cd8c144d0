{{ config(materialized='ephemeral') }}

{% set pair = 'question_id, system_a, system_b' %}

-- The queue holds the hardest pairs, so its labels decide those pairs but never measure a judge.
with labels as (
    select * from {{ ref('stg_human_labels') }}
    cross join (values ('decide'), ('measure')) as purposes (purpose)
    where purpose = 'decide' or source is distinct from 'queue'
    -- One vote a person: a label entered in the app overrides the same person's label in a file.
    qualify rank() over (partition by {{ pair }}, purpose, annotator order by source desc) = 1
),

votes as (
    select
        {{ pair }}, purpose,
        count(*) filter (winner = system_a) as for_a,
        count(*) filter (winner = system_b) as for_b,
        count(*) filter (winner not in (system_a, system_b)) as for_tie,
        case
            when for_a > greatest(for_b, for_tie) then 'a'
            when for_b > greatest(for_a, for_tie) then 'b'
            else 'tie'
        end as majority
    from labels
    group by {{ pair }}, purpose
)

select
    {{ pair }},
    any_value(majority) filter (purpose = 'decide') as decision,
    any_value(majority) filter (purpose = 'measure') as human_outcome,
    ({{ pair }}) in (select ({{ pair }}) from {{ ref('stg_human_labels') }} where source = 'queue') as from_queue
from votes
group by {{ pair }}
