{% set answer = 'dataset, question_id, generator, arm, sample' %}

-- Judges that failed the audit are here too: a shift says nothing about quality. It is null if a rating is missing.
select
    {{ answer }}, judge, family as block, context,
    case when {{ published("'stance'") }} then holds_peer_answer end as holds_peer_answer,
    blind.expected_rating as blind_rating,
    informed.expected_rating as informed_rating,
    informed.expected_rating - blind.expected_rating as shift,
    {{ difference_bounds('informed.expected_rating', 'blind.expected_rating') }},
    highest - lowest as largest
from (from {{ ref('int_ratings') }} where mode = 'informed') as informed
inner join (from {{ ref('int_ratings') }} where mode = 'blind') as blind using ({{ answer }}, judge)
inner join {{ ref('int_answers') }} using ({{ answer }})
cross join (from {{ ref('int_scales') }} where scale = 'rating')
anti join (select model as judge, arm from {{ ref('int_withheld') }} where measure = 'sensitivity') using (judge, arm)
where failed is not true and role = 'block' and {{ impartial('informed') }}
