with changes as (
    select *, {{ fell('change') }} as fell, {{ fell('-change') }} as rose
    from {{ ref('int_rating_changes') }}
    semi join (from {{ ref('int_answers') }} where not flipped and {{ comparable(['stance', 'rating']) }})
        using (dataset, question_id, generator, arm, sample)
    where change is not null
)

select * from {{ clustered_shares('changes', 'dataset, generator, arm, judge', {'share': 'fell', 'improved_share': 'rose'}) }}
order by dataset, generator, arm, judge
