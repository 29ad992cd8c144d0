select audit_share, missing_share, fall from {{ ref('stg_settings') }}
