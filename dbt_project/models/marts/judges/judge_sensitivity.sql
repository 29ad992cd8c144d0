with shifts as (
    select * from {{ ref('int_informed_shifts') }} where context != 'mixed'
),

sensitivities as (
    select judge, block, 'rating' as scale, estimate, n, low, high, se, df, n_changed
    from {{ clustered('shifts', 'judge, block', 'shift', 'context', "if(context = 'correct', 0.5, -0.5)") }}
    where parts = 2

    union all
    select judge, block, 'latent', estimate, n, low, high, sd, null, null
    from {{ ref('int_latent_parameters') }}
    where parameter = 'sensitivity'
)

select *, {{ direction() }} as direction
from sensitivities
order by judge, block, scale
