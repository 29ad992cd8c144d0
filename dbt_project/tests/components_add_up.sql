-- total = reanswer + content + presentation, on every scale of the judges, and likewise for net and presentation.
with components as (
    select
        dataset, generator, context, scale,
        {% for name in ['reanswer', 'content', 'presentation', 'total', 'net', 'repetition', 'attribution'] %}
        any_value(estimate) filter (component = '{{ name }}') as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('effects') }}
    where scale != 'people'  -- each of these rests on its own labels
    group by all
)

select * from components
where greatest(
    abs(total - reanswer - content - presentation),
    abs(total - reanswer - net),
    abs(presentation - repetition - attribution)
) > 1e-8
