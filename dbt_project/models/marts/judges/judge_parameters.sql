select judge, concat_ws('_', parameter, block) as parameter, estimate, n, low, high, sd
from {{ ref('int_latent_parameters') }}
order by all
