{{ config(materialized='ephemeral') }}

{{ human_outcomes(ref('stg_human_labels')) }}
