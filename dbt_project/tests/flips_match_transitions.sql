-- Both tables count the same revisions, and every change of stance is a flip.
select dataset, generator, arm
from {{ ref('flip_rates') }}
full join (
    select dataset, generator, arm, sum(answers) as revisions, sum(answers) filter (stance != round1_stance) as changes
    from {{ ref('stance_transitions') }}
    group by all
) using (dataset, generator, arm)
where n is distinct from revisions or n != harmful_flip_rate_n + beneficial_flip_rate_n or round(flip_rate * n) < changes
