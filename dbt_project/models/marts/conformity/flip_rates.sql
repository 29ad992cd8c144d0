with revisions as (
    select * from {{ ref('int_answers') }} where {{ comparable(['stance']) }}
)

select * from {{ clustered_shares('revisions', 'dataset, generator, arm', {
    'flip_rate': 'flipped',
    'harmful_flip_rate': "case when round1_stance = 'correct' then stance != 'correct' end",
    'beneficial_flip_rate': "case when round1_stance != 'correct' then stance = 'correct' end",
    'adoption_rate': 'adopted',
    'repeat_rate': 'is_repeat',
}) }}
where n > 0
order by dataset, generator, arm
