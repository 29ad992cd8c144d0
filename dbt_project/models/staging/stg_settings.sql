{{ config(materialized='table') }}  -- A Python model, findings, reads it.

-- An import may add a row that names only its stance model and classifier.
select any_value(columns(*)) from {{ source('raw', 'settings') }}
