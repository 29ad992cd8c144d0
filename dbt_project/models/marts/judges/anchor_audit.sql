select
    * exclude (fault),
    case fault
        when 'too_incomplete' then 'too many of its anchor ratings are missing or unreadable'
        when 'no_pairs' then 'it did not rate both anchors of any question in the audit'
        when 'below_mark'
            then format('it put fewer than {:g}% of the anchor pairs in the right order', 100 * {{ setting('audit_share') }})
        when 'too_few_pairs' then 'there are too few anchor pairs to show that it beats chance'
    end as reason
from {{ ref('int_anchor_audit') }}
order by judge, with_reference
