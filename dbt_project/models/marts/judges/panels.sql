-- A study with no anchors has no latent scale.
select *, {{ counts_on('counted', 'counted and digit_passed') }} as counts_on
from {{ ref('int_panels') }}
order by generator, judge
