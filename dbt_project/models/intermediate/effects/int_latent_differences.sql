{{ config(materialized='ephemeral') }}

with sizes as (
    select distinct dataset, generator, arm, n from {{ ref('int_latent_scores') }}
)

select dataset, generator, scale, context, component, draw, difference, least(of_n, minus_n) as n
from {{ contrast_differences(ref('int_latent_scores'), 'draw') }}
inner join (select * rename (arm as of_arm, n as of_n) from sizes) using (dataset, generator, of_arm)
inner join (select * rename (arm as minus_arm, n as minus_n) from sizes) using (dataset, generator, minus_arm)
