select * from {{ source('raw', 'latent_parameters') }}
