with modes as (
    select
        judge, with_reference,
        with_reference = bool_or(with_reference) over (partition by judge) as anchors_scale,
        (judge, if(with_reference, 'with_reference', 'without_reference')) in (
            select (model, mode) from {{ ref('int_reply_counts') }} where stage = 'anchor' and arm_too_incomplete
        ) as too_incomplete
    from (select distinct judge, with_reference from {{ ref('int_anchor_pairs') }})
),

audited as (
    select * from {{ ref('int_anchor_pairs') }}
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
            when too_incomplete then 'too_incomplete'
            when shares.n = 0 then 'no_pairs'
            when ordered_share < {{ setting('audit_share') }} then 'below_mark'
            when shares.low <= 0.5 then 'too_few_pairs'
        end as fault
    from shares
    left join {{ clustered('audited', 'judge, with_reference', 'separation', rating_scale()) }} as separations
        using (judge, with_reference)
)

select *, fault is null as passed from verdicts
