{% macro outcome(margin) -%}
    case when {{ margin }} > 0 then 'a' when {{ margin }} < 0 then 'b' else 'tie' end
{%- endmacro %}


{# Whether a rank lies in the top share of a queue, whose length is rounded up. #}
{% macro within_share(rank, pairs, share) -%}
    {{ rank }} <= ceil({{ tidy('%s * %s' % (share, pairs)) }})
{%- endmacro %}


{# Aggregate: the accuracy to expect if as many pairs, drawn at random, had gone to people. #}
{% macro random_accuracy(judge_agrees, sent) -%}
    1 - (1 - avg(({{ judge_agrees }})::integer)) * (1 - avg(({{ sent }})::integer))
{%- endmacro %}


{# The verdicts, and again as 'both' those of a one-order method that was run in both. `order_shown` tells them apart. #}
{% macro with_both_orders(verdicts, keys) -%}
    select *, shown_first as order_shown from {{ verdicts }}
    union all
    select * replace ('both' as shown_first), shown_first
    from (from {{ verdicts }} qualify count(distinct shown_first) over (partition by {{ keys }}) = 2)
{%- endmacro %}


{#
    A subquery with the `pairs` behind a mean over orders, and how many equally weighted pairs they are worth.
    Each order weighs the same, so a few verdicts in one order cap the precision however many the other has.
    A pair's two verdicts count as one observation.
#}
{% macro pair_counts(verdicts, keys) -%}
(
    select {{ keys }}, count(*) as pairs, {{ tidy('pow(fsum(_weight), 2) / fsum(_weight * _weight)') }} as effective_pairs
    from (
        select {{ keys }}, sum(_share) as _weight
        from (select *, 1 / count(*) over (partition by {{ keys }}, order_shown) as _share from {{ verdicts }})
        group by {{ keys }}, (question_id, system_a, system_b)
    )
    group by all
)
{%- endmacro %}


{#
    A subquery with how many times the variance of a mean over orders grows because pairs share a question (Kish's
    design effect), and at least 1. Where `value` never varies, each question is taken to be worth one pair.
#}
{% macro design_effect(verdicts, keys, value, pair='system_a, system_b') -%}
(
    with _pairs as (
        select {{ keys }}, question_id, {{ tidy('sum(_influence)') }} as _influence
        from (
            select *, (({{ value }})::integer - avg(({{ value }})::integer) over _order) / count(*) over _order as _influence
            from {{ verdicts }}
            window _order as (partition by {{ keys }}, order_shown)
        )
        group by {{ keys }}, question_id, ({{ pair }})
    ),

    _questions as (
        select {{ keys }}, count(*) as _size, pow(sum(_influence), 2) as _together, sum(pow(_influence, 2)) as _apart
        from _pairs
        group by {{ keys }}, question_id
    )

    select {{ keys }}, greatest(1, coalesce(fsum(_together) / nullif(fsum(_apart), 0), avg(_size))) as design_effect
    from _questions
    group by all
)
{%- endmacro %}


{# How often swapping the answers changes the verdict, optionally split by `category` or `score_gap`. #}
{% macro position_bias(by=none) -%}
{% set keys = 'judge, system_a, system_b, method' ~ (', ' ~ by if by else '') %}

with pairs as (
    select
        question_id, judge, system_a, system_b, method, category,
        case when scored then least(floor(abs({{ tidy('avg(margin)') }})), 5)::integer end as score_gap,
        min(outcome) != max(outcome) as conflict,
        avg((outcome = shown_first)::integer) as first_wins,
        avg((outcome not in (shown_first, 'tie'))::integer) as second_wins
    from {{ ref('int_pair_margins') }}
    where shown_first != 'both' and all_samples and not withheld
    group by question_id, judge, system_a, system_b, method, category, scored
    having count(*) = 2 {% if by %} and {{ by }} is not null {% endif %}
),

-- A pair that lost a verdict could have favoured either slot, at any score gap.
lost as (
    select question_id, judge, system_a, system_b, method, category{{ ', unnest(range(6)) as score_gap' if by == 'score_gap' }}
    from {{ ref('pairwise_scores') }}
    group by question_id, judge, system_a, system_b, method, category
    having count(distinct first_system) = 2 and count(winner) < count(*)
),

advantages as (
    select
        question_id, {{ keys }},
        first_wins - second_wins as lead,
        if(lost.judge is null, lead, -1) as least_value,
        if(lost.judge is null, lead, 1) as most_value
    from pairs
    full join lost using (question_id, {{ keys }})
),

shares as (
    select
        {{ keys }},
        {{ share('conflict_rate', 'conflict', first=true) }},
        -- A pair's two verdicts count as one observation.
        {{ wilson('first_slot_win_rate', 'avg(first_wins)', 'count(*)', reported_n='2 * count(*)') }},
        {{ wilson('second_slot_win_rate', 'avg(second_wins)', 'count(*)', reported_n='2 * count(*)') }}
    from pairs
    group by all
)

select
    shares.*,
    {{ named('advantage', 'first_slot_advantage') }},
    worst_low as first_slot_advantage_worst_low,
    worst_high as first_slot_advantage_worst_high,
    {{ direction() }} as direction
from shares
inner join {{ bounded('advantages', keys, 'lead', '1', question='question_id') }} as advantage using ({{ keys }})
order by {{ keys }}
{%- endmacro %}
