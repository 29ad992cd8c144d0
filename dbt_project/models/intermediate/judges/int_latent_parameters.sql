{{ config(materialized='ephemeral') }}

select * from {{ ref('stg_latent_parameters') }}
anti join (
    select model as judge, family as block
    from {{ ref('int_withheld') }}
    inner join {{ ref('stg_arms') }} using (arm)
    where measure = 'sensitivity'
) using (judge, block)
