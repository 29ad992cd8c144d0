{#
    A subquery with the accuracy and Cohen's kappa of `outcome` against `human_outcome`, by `keys` and shown_first.
    Kappa's interval is the delta method's, clustered by question.
#}
{% macro agreement(verdicts, keys) -%}
{% set row = keys ~ ', shown_first' %}
(
    with _labelled as (
        {{ with_both_orders('(from %s where human_outcome is not null and not withheld)' % verdicts, keys) }}
    ),

    _marginals as (
        select
            {{ row }}, order_shown,
            avg((outcome = human_outcome)::integer) as _observed,
            {% for column in ['outcome', 'human_outcome'] %}
            map {
                {% for value in ['a', 'b', 'tie'] %}'{{ value }}': avg(({{ column }} = '{{ value }}')::integer),{% endfor %}
            } as _{{ column }}_shares,
            {% endfor %}
            list_inner_product(map_values(_outcome_shares), map_values(_human_outcome_shares)) as _chance,
            (_observed - _chance) / nullif(1 - _chance, 0) as _kappa
        from _labelled
        group by {{ row }}, order_shown
    ),

    _accuracies as (
        select
            {{ row }},
            count(*) as _orders,
            {{ wilson('accuracy', 'avg(_observed)', 'max(effective_pairs / design_effect)', first=true, reported_n='max(pairs)') }}
        from _marginals
        inner join {{ pair_counts('_labelled', row) }} using ({{ row }})
        inner join {{ design_effect('_labelled', row, 'outcome = human_outcome') }} using ({{ row }})
        group by all
    ),

    -- Kappa plus each pair's influence on it.
    _terms as (
        select
            {{ row }}, order_shown, question_id,
            1 / _orders as _order_weight,
            _kappa + (
                (outcome = human_outcome)::integer - _observed
                - (1 - _kappa) * (_human_outcome_shares[outcome] + _outcome_shares[human_outcome] - 2 * _chance)
            ) / (1 - _chance) as _kappa_term
        from _labelled
        inner join _marginals using ({{ row }}, order_shown)
        inner join _accuracies using ({{ row }})
    ),

    -- Perfect agreement, or a judge that always says the same, has no spread to make an interval from.
    _kappas as (
        select
            {{ row }}, estimate, parts,
            case when se > 0 then greatest(low, -1) end as low,
            case when se > 0 then least(high, 1) end as high,
            n
        from {{ clustered('_terms', row, '_kappa_term', 'order_shown', '_order_weight', 'question_id') }}
    )

    select _accuracies.* exclude (_orders), {{ named('_kappas', 'kappa') }}
    from _accuracies
    left join (select *, parts as _orders from _kappas) as _kappas using ({{ row }}, _orders)
)
{%- endmacro %}


{# Agreement for every method, with the help that `hitlc` had from people. #}
{% macro reviewed_agreement(keys) -%}
with verdicts as (
    select * from {{ ref('pair_verdicts') }} where columns(['{{ keys.split(", ") | join("', '") }}']) is not null
),

help as (
    select
        {{ keys }}, method,
        count(*) filter (verdicts.human_decided) as human_decided,
        {{ random_accuracy(outcome('margin') ~ ' = human_outcome', 'verdicts.human_decided') }} as random_accuracy
    from verdicts
    where method = 'hitlc' and human_outcome is not null
    group by all
)

select agreement.*, coalesce(human_decided, 0) as human_decided, random_accuracy
from {{ agreement('verdicts', keys ~ ', method') }} as agreement
left join help using ({{ keys }}, method)
order by {{ keys }}, method, shown_first
{%- endmacro %}
