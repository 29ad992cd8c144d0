select * from {{ source('raw', 'latent_draws') }}
