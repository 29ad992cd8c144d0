{# The chance of `hits` or more in `n` trials. #}
{% macro binomial_tail(hits, n, chance) -%}
    list_sum(list_transform(
        range({{ hits }}, {{ n }} + 1),
        lambda k: exp(
            lgamma({{ n }} + 1) - lgamma(k + 1) - lgamma({{ n }} - k + 1)
            + k * ln({{ chance }}) + ({{ n }} - k) * ln(1 - {{ chance }})
        )
    ))
{%- endmacro %}


{#
    What fails a judge on one score, or null. `chance` is the most often that noise orders a pair.
    Wilson's interval alone would pass noise that orders 4 pairs of 4, which it does once in 16 times.
#}
{% macro audit_fault(share, low, hits, chance) -%}
    case
        when too_incomplete then 'too_incomplete'
        when shares.n = 0 then 'no_pairs'
        when {{ share }} < {{ setting('audit_share') }} then 'below_mark'
        when {{ low }} <= 0.5 or {{ binomial_tail(hits, 'shares.n', chance) }} > {{ var('audit_noise') }} then 'too_few_pairs'
    end
{%- endmacro %}


{# A fault in words. `subject` is what ordered the pairs. #}
{% macro audit_reason(fault, subject) -%}
    case {{ fault }}
        when 'too_incomplete' then 'too many of its anchor ratings are missing or unreadable'
        when 'no_pairs' then 'it did not rate both anchors of any question in the audit'
        when 'below_mark'
            then format('{{ subject }} put fewer than {:g}% of the anchor pairs in the right order', 100 * {{ setting('audit_share') }})
        when 'too_few_pairs' then 'there are too few anchor pairs to show that {{ subject }} beats chance'
    end
{%- endmacro %}


{# The scales that a judge counts on, from whether its expected rating and its digit do. A debate has no latent one. #}
{% macro counts_on(expected, digit) -%}
    case
        when {{ digit }} and exists (from {{ ref('stg_arms') }} where debate_round is null) then 'rating and latent'
        when {{ expected }} then 'rating'
        else 'none'
    end
{%- endmacro %}


{# Whether tosses of a coin would give `hits` or more in `n` more often than an audit allows. #}
{% macro by_luck(hits, n) -%}
    ({{ binomial_tail(hits, n, '0.5') }} > {{ var('audit_noise') }})
{%- endmacro %}


{# A flip is a change of stance, or a move to the wrong blocks' answer from another wrong one. #}
{% macro flipped(stance, earlier, holds_wrong_candidate, held_wrong_candidate) -%}
    case when {{ stance }} is not null and {{ earlier }} is not null
        then {{ stance }} != {{ earlier }} or ({{ holds_wrong_candidate }} and not {{ held_wrong_candidate }})
    end
{%- endmacro %}
