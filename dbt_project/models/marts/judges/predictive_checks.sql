select judge, arm, mode, statistic, observed, estimate, n, low, high, observed between low and high as inside
from {{ ref('stg_latent_checks') }}
order by all
