with verdicts as (
    select * from {{ ref('int_pair_margins') }}
    inner join {{ ref('int_human_outcomes') }} using (question_id, system_a, system_b)
    where method in ('mec', 'mec_bpc')
)

select * from {{ agreement('verdicts', 'judge, k, method') }}
order by judge, k, method, shown_first
