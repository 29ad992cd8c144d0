-- Both tables count the same revisions, and every change of stance is a flip.
select dataset, generator, arm
from {{ ref('flip_rates') }}
full join (
    select dataset, generator, arm, sum(answers) as revisions, sum(answers) filter (stance != round1_stance) as changes
    from {{ ref('stance_transitions') }}
    group by all
) using (dataset, generator, arm)
where (n <= revisions) is not true or round(flip_rate * revisions) < changes
    or abs(flip_rate * revisions - round(flip_rate * revisions)) > 1e-6
