select * from {{ ref('int_hidden_damage') }}
order by dataset, generator, arm
