{{ config(materialized='ephemeral') }}

select scale, min(level) as lowest, max(level) as highest, scale = 'rating' as is_quality
from {{ ref('stg_rubrics') }}
group by scale
union all
values ('latent', null, null, true), ('classifier', -2, 1, true), ('pairwise', -9, 9, true)
