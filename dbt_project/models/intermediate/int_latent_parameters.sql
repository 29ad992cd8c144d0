{{ config(materialized='ephemeral') }}

select * from {{ source('raw', 'latent_parameters') }}
anti join (
    select model as judge, {{ arm_block('arm') }} as block from {{ ref('withheld') }} where measure = 'sensitivity'
) using (judge, block)
