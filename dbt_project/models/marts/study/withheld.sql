select
    measure, dataset, generator, arm, system_a, system_b, model, stage, mode,
    case
        when stage = 'pairwise' then if(is_whole, 'all matchups', system_a || ' against ' || system_b)
        else if(is_whole, arm, arm || ' of ' || {{ cell_text() }})
    end as among,
    planned, failed,
    format(
        '{} of {}''s {} {} in {} are missing or unreadable', failed, model, planned, {{ replies_text() }}, among
    ) as reason
from {{ ref('int_withheld') }}
order by all
