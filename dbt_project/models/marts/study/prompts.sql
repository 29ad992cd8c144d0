-- By far the largest table, so it is copied only once: when the warehouse is published.
{{ config(materialized='view') }}

select * from {{ ref('stg_prompts') }}
order by dataset, question_id, call_key
