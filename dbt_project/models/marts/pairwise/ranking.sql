select
    parameter, name, estimate, n, low, high,
    case when parameter = 'strength' then rank() over (partition by parameter order by estimate desc) end as rank
from {{ ref('stg_ranking_parameters') }}
order by parameter, rank, name
