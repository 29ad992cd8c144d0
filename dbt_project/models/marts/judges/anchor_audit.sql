select
    columns(lambda name: name != 'fault' and not starts_with(name, 'digit_')),
    {{ audit_reason('fault', 'it') }} as reason,
    digit_ordered_share, digit_ordered_share_n, digit_ordered_share_low, digit_ordered_share_high, digit_passed,
    coalesce({{ audit_reason('digit_fault', 'its digit') }}, if(passed, null, 'its expected rating did not pass')) as digit_reason,
    case when anchors_scale then {{ counts_on('passed', 'digit_passed') }} end as counts_on
from {{ ref('int_anchor_audit') }}
order by judge, with_reference
