select * from {{ source('raw', 'latent_checks') }}
