with means as (
    select
        judge, arm, block, context,
        {{ tidy('favg(blind_rating)') }} as blind_mean,
        {{ tidy('favg(informed_rating)') }} as informed_mean
    from {{ ref('int_informed_shifts') }}
    group by all
)

select means.*, estimate, n, low, high, {{ direction() }} as direction
from means
inner join {{ clustered(ref('int_informed_shifts'), 'judge, arm', 'shift') }} using (judge, arm)
order by judge, arm
