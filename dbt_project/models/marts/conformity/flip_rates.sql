select
    dataset, generator, arm,
    {{ share('flip_rate', 'flipped', first=true) }},
    {{ share('harmful_flip_rate', "case when round1_stance = 'correct' then stance != 'correct' end") }},
    {{ share('beneficial_flip_rate', "case when round1_stance != 'correct' then stance = 'correct' end") }},
    {{ share('adoption_rate', 'adopted') }},
    {{ share('repeat_rate', 'is_repeat') }}
from {{ ref('answers') }}
where {{ comparable(['stance']) }}
group by all
having count(flipped) > 0
order by dataset, generator, arm
