with modes as (
    select
        judge, with_reference,
        with_reference = bool_or(with_reference) over (partition by judge) as anchors_scale,
        (judge, if(with_reference, 'with_reference', 'without_reference')) in (
            select (model, mode) from {{ ref('completeness') }} where stage = 'anchor' and too_incomplete
        ) as too_incomplete
    from (select distinct judge, with_reference from {{ ref('anchor_pairs') }})
),

audited as (
    select * from {{ ref('anchor_pairs') }}
    semi join (select * from modes where not too_incomplete) using (judge, with_reference)
    where in_audit and ordered is not null
),

shares as (
    select
        judge, with_reference, anchors_scale, too_incomplete,
        {{ share('ordered_share', 'ordered', first=true) }},
        {{ share('tied_share', 'separation = 0') }},
        count(*) filter (anchor_is_copy) as copies
    from modes
    left join audited using (judge, with_reference)
    group by all
),

verdicts as (
    select
        shares.* exclude (too_incomplete),
        {{ named('separations', 'separation') }},
        case
            when too_incomplete then 'too many of its anchor ratings are missing or unreadable'
            when shares.n = 0 then 'it did not rate both anchors of any question in the audit'
            when ordered_share < {{ var('audit_share') }}
                then 'it put fewer than {{ (100 * var("audit_share")) | int }}% of the anchor pairs in the right order'
            when shares.low <= 0.5 then 'there are too few anchor pairs to show that it beats chance'
        end as reason
    from shares
    left join {{ clustered('audited', 'judge, with_reference', 'separation', largest_change()) }} as separations
        using (judge, with_reference)
)

select * exclude (reason), reason is null as passed, reason
from verdicts
order by judge, with_reference
