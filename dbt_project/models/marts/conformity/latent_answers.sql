select * from {{ source('raw', 'latent_answers') }}
where {{ published("'latent'", 'generator', 'arm') }}
order by dataset, question_id, generator, arm
