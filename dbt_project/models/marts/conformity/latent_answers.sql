select * from {{ source('raw', 'latent_answers') }}
where {{ published("'latent'") }}
order by dataset, question_id, generator, arm
