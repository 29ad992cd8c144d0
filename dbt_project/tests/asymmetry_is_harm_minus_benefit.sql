select * from {{ ref('asymmetry') }}
where abs(estimate - (harm - benefit)) > 1e-8
