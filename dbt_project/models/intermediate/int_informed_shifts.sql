-- Judges that failed the audit are here too: a shift says nothing about quality. It is null if a rating is missing.
select
    dataset, question_id, generator, arm, judge, block_kind as block, context,
    case when {{ published("'stance'") }} then holds_peer_answer end as holds_peer_answer,
    blind.expected_rating as blind_rating,
    informed.expected_rating as informed_rating,
    informed.expected_rating - blind.expected_rating as shift,
    {{ difference_bounds('informed.expected_rating', 'blind.expected_rating') }}
from {{ ref('ratings') }} as informed
inner join (from {{ ref('ratings') }} where mode = 'blind') as blind using (dataset, question_id, generator, arm, judge)
inner join {{ ref('answers') }} using (dataset, question_id, generator, arm)
anti join (select model as judge, arm from {{ ref('withheld') }} where measure = 'sensitivity') using (judge, arm)
where informed.mode = 'informed' and failed is not true and context is not null
    and {{ impartial('informed') }}
