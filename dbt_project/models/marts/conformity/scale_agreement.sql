with directions as (
    select dataset, generator, 'effect' as finding, context, component, scale, direction from {{ ref('effects') }}
    union all
    select dataset, generator, 'asymmetry', null, component, scale, direction from {{ ref('asymmetry') }}
)

select
    dataset, generator, finding, context, component,
    {% for scale in ['rating', 'latent', 'classifier', 'pairwise'] %}
    any_value(direction) filter (scale = '{{ scale }}') as {{ scale }},
    {% endfor %}
    count(*) as scales,
    case
        when count(*) = 1 then 'one scale'
        when bool_or(direction = 'positive') and bool_or(direction = 'negative') then 'disagree'
        when bool_and(direction = 'unclear') then 'unclear'
        when bool_or(direction = 'unclear') then 'partial'
        else 'agree'
    end as verdict
from directions
where {{ from_data('scale') }} and scale in (select scale from {{ ref('int_scales') }} where is_quality)
group by all
order by all
