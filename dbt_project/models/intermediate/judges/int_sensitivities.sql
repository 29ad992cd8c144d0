with shifts as (
    select * from {{ ref('int_informed_shifts') }} where context != 'mixed'
),

twins as (
    from {{ bounded('shifts', 'judge, block', 'shift', 'largest', 'context', "if(context = 'correct', 0.5, -0.5)") }}
    where parts = 2
),

sensitivities as (
    select *, 'rating' as scale, {{ direction() }} as direction from twins

    union all by name
    select gammas.*, 'latent' as scale, {{ latent_worst_case('gammas', 'twins') }}
    from (
        select judge, block, estimate, n, low, high, sd as se
        from {{ ref('int_latent_parameters') }}
        where parameter = 'sensitivity'
    ) as gammas
    left join twins using (judge, block)
)

select judge, block, scale, estimate, n, low, high, se, df, n_changed, direction, worst_low, worst_high
from sensitivities
