{{ config(materialized='ephemeral') }}

with names as (
    select name, model from {{ ref('stg_models') }}
    union
    select variants.generator, models.model
    from {{ ref('stg_generators') }} as variants
    inner join {{ ref('stg_models') }} as models on variants.model = models.name
)

select distinct one.name as generator, other.name as judge
from names as one
inner join names as other using (model)
