select * from {{ source('raw', 'latent_answers') }}
