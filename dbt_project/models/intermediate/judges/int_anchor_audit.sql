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
        count(*) filter (anchor_is_copy) as copies,
        {{ share('digit_ordered_share', 'digit_ordered') }},
        count(*) filter (ordered) as hits,
        count(*) filter (digit_ordered) as digit_hits,
        bool_and(correct_expected = correct_rating and wrong_expected = wrong_rating) as only_digits
    from modes
    left join audited using (judge, with_reference)
    group by all
),

-- Random probabilities order half of the pairs. Random digits tie in one pair of `highest` or more.
chances as (
    select (1 - 1 / highest) / 2 as digit_chance from {{ ref('int_scales') }} where scale = 'rating'
),

verdicts as (
    select
        shares.* exclude (too_incomplete, hits, digit_hits, only_digits),
        {{ named('separations', 'separation') }},
        {{ audit_fault('ordered_share', 'shares.low', 'hits', 'if(only_digits, digit_chance, 0.5)') }} as fault,
        {{ audit_fault('digit_ordered_share', 'digit_ordered_share_low', 'digit_hits', 'digit_chance') }} as digit_fault
    from shares
    cross join chances
    left join {{ clustered('audited', 'judge, with_reference', 'separation', rating_scale()) }} as separations
        using (judge, with_reference)
)

-- The digit is no second chance, or noise would pass more often than either test allows.
select *, fault is null as passed, passed and digit_fault is null as digit_passed from verdicts
