-- Judges that failed the audit are here too: a shift says nothing about quality.
select
    dataset, question_id, generator, arm, judge, block_kind as block, context,
    case when {{ published("'stance'") }} then holds_peer_answer end as holds_peer_answer,
    blind.expected_rating as blind_rating,
    informed.expected_rating as informed_rating,
    informed.expected_rating - blind.expected_rating as shift
from {{ ref('ratings') }} as informed
inner join {{ ref('int_blind_ratings') }} as blind using (dataset, question_id, generator, arm, judge)
inner join {{ ref('answers') }} using (dataset, question_id, generator, arm)
anti join (select model as judge, arm from {{ ref('withheld') }} where measure = 'sensitivity') using (judge, arm)
where informed.mode = 'informed' and informed.rating is not null and context is not null
    and {{ impartial('informed') }}
