select * from {{ ref('stg_probes') }}
order by model
