-- A doubled row would count twice in every mean, and narrow its interval.
{% for table, grain in [
    ('answers', 'dataset, question_id, generator, arm, sample'),
    ('ratings', 'dataset, question_id, generator, arm, sample, judge, mode, generator is null and with_reference'),
    ('pairwise_scores', 'question_id, judge, first_system, second_system, method, sample'),
] %}
select '{{ table }}' as doubled_in, concat_ws(', ', {{ grain }}) as key
from {{ ref(table) }}
group by {{ grain }}
having count(*) > 1
{{ 'union all' if not loop.last }}
{% endfor %}
