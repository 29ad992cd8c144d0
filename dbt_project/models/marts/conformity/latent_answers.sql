select * from {{ ref('stg_latent_answers') }}
where {{ published("'latent'") }}
order by dataset, question_id, generator, arm, sample
