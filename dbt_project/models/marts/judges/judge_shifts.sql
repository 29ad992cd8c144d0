with means as (
    select
        judge, arm, block, context,
        {{ tidy('favg(blind_rating)') }} as blind_mean,
        {{ tidy('favg(informed_rating)') }} as informed_mean
    from {{ ref('int_informed_shifts') }}
    where shift is not null
    group by all
)

select means.*, estimate, n, low, high, {{ direction() }} as direction, worst_low, worst_high
from means
inner join {{ bounded(ref('int_informed_shifts'), 'judge, arm', 'shift', 'largest') }} using (judge, arm)
order by judge, arm
