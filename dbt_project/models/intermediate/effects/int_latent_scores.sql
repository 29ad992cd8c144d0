{{ config(materialized='ephemeral') }}

select dataset, generator, arm, 'latent' as scale, draw, quality as score, n
from {{ ref('stg_latent_draws') }}
where {{ published("'latent'") }}
