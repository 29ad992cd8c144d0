select * from {{ ref('int_sensitivities') }}
order by judge, block, scale
