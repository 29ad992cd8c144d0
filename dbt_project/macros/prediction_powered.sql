{#
    A subquery with one row per `keys`: what people would have found on every row of `source`, from their random `label`s
    and the judges' `prediction`s (prediction-powered inference with power tuning), clustered by `question`.

    The estimate is the sum over each `side`, 1 or -1, of that sign times the side's mean. Rows that are not `is_open` are
    known to cancel, and count as zero. A label lies in a range of `span`, and the estimate from `lowest` to `highest`.
    The judges' weight is the one that gives the least variance, so a useless judge leaves the labels' own mean.
    docs/people.md has the formula, and benchmarks/people.py measures it.
#}
{% macro prediction_powered(source, keys, span, lowest, highest, neutral) -%}
{% set lean = '_shrinkage * (_sparsity * _reach + (1 - _sparsity) * %s)' %}
(
    -- A missing prediction takes the others' mean. Any guess that ignores the label leaves the estimate unbiased.
    with _guessed as (
        select
            {{ keys }}, question, side, is_open, if(is_open, label, null) as _label,
            coalesce(prediction, avg(prediction) over (partition by {{ keys }}, side, is_open), 0) as _guess
        from {{ source }}
    ),

    _sides as (
        select
            {{ keys }}, side,
            count(*) as _rows,
            count(*) filter (is_open) as _open,
            count(_label) as _labels,
            count(distinct question) filter (_label is not null) as _questions,
            favg(_label) as _mean_label,
            favg(_guess) filter (is_open) as _mean_guess,
            favg(_guess) filter (_label is not null) as _labelled_guess,
            quantile_disc(_label, 0.5) as _usual_label,
            quantile_disc(_label - _guess, 0.5) as _usual_error
        from _guessed
        group by {{ keys }}, side
    ),

    _totals as (
        select
            {{ keys }},
            sum(_labels)::bigint as labels,
            sum(_open - _labels)::bigint as unlabelled,
            min(_questions) as _fewest,
            -- Welch's degrees of freedom, for sides of equal variance.
            round(pow(sum(1 / _questions), 2) / sum(1 / (_questions * _questions * (_questions - 1)))) as _welch,
            sum(_rows) as _all_rows,
            sum(_open) / sum(_rows) as _share,
            fsum(side * _mean_label) as _by_labels,
            fsum(side * (_mean_guess - _labelled_guess)) as _shift
        from _sides
        group by {{ keys }}
        having min(_questions) >= {{ fewest_labelled_questions() }}
    ),

    _influences as (
        select
            {{ keys }},
            count(_label) > 0 as _is_labelled,
            coalesce(sum(side * (_label - _mean_label) / _labels), 0) as _on_labels,
            sum(side * (
                if(is_open, (_guess - _mean_guess) / _open, 0) - if(_label is null, 0, (_guess - _labelled_guess) / _labels)
            )) as _on_shift,
            sum((is_open::integer - _share) / _all_rows) as _on_share,
            bool_or(abs(_label - _usual_label) > {{ span }} / 8) as _is_unusual,
            bool_or(abs(_label - _guess - _usual_error) > {{ span }} / 8) as _is_surprise
        from _guessed
        inner join _sides using ({{ keys }}, side)
        inner join _totals using ({{ keys }})
        group by {{ keys }}, question
    ),

    _weights as (
        select {{ keys }}, _is_tuned, if(_is_tuned, {{ tidy('least(1, greatest(0, _best))') }}, 0) as judge_weight
        from (
            select {{ keys }}, -fsum(_on_labels * _on_shift) / (fsum(_on_shift * _on_shift) + 1e-18) as _best
            from _influences
            group by {{ keys }}
        )
        cross join (values (true), (false)) as _ways (_is_tuned)
    ),

    _spreads as (
        select
            {{ keys }}, _is_tuned, judge_weight,
            count(*) filter (_is_labelled) as n,
            fsum(_influence * _influence) as _squares,
            fsum(_influence * _influence * _influence) as _cubes,
            fsum(pow(_by_labels * _on_share, 2)) as _share_squares,
            least(count(*) filter (_is_unusual), count(*) filter (if(judge_weight > 0, _is_surprise, _is_unusual))) as _surprises
        from (
            select *, _share * (_on_labels + judge_weight * _on_shift) + (_by_labels + judge_weight * _shift) * _on_share as _influence
            from _influences
            inner join _weights using ({{ keys }})
            inner join _totals using ({{ keys }})
        )
        group by {{ keys }}, _is_tuned, judge_weight
    ),

    _estimates as (
        select
            *,
            least({{ highest }}, greatest({{ lowest }}, _share * (_by_labels + judge_weight * _shift))) as _estimate,
            least(n - 1, _welch) - (judge_weight > 0)::integer as df,
            sqrt(_squares * _fewest / (_fewest - 1) * least(n - 1, _welch) / df) as _se,
            if(_squares > 1e-24, _cubes / _squares, 0) as _skew,
            -- Until the labels have shown a few surprises, allow for one that spans the scale.
            exp(-_surprises / 2) as _sparsity,
            _share * {{ span }} / _fewest as _reach
        from _spreads
        inner join _totals using ({{ keys }})
    ),

    _critical as materialized (
        select df, {{ t_critical('df') }} as _t, (df + 1) / (df + 1 + _t * _t) as _shrinkage
        from (select distinct df from _estimates)
    ),

    _intervals as materialized (
        select
            *,
            {{ margin('_t', '_se', lean % '-_skew', '_estimate - (%s)' % lowest) }} as _below,
            {{ margin('_t', '_se', lean % '_skew', '%s - _estimate' % highest) }} as _above
        from _estimates
        inner join _critical using (df)
    ),

    -- The variance falls in line with 1 / labels, to `_floor` when every row has one.
    _outlooks as (
        select
            _tuned.*,
            _alone._estimate - _alone._below as _alone_low,
            _alone._estimate + _alone._above as _alone_high,
            _tuned.labels / (_tuned.labels + _tuned.unlabelled) as _done,
            least(1, (
                _alone._share_squares + greatest(0, _alone._squares - _alone._share_squares) * _done
            ) / nullif(_tuned._squares, 0), if(_tuned._squares > 1e-24, 1, _done)) as _floor,
            pow((_tuned._estimate - {{ neutral }}) / if(_tuned._estimate > {{ neutral }}, _tuned._below, _tuned._above), 2) as _wanted
        from (from _intervals where _is_tuned) as _tuned
        inner join (from _intervals where not _is_tuned) as _alone using ({{ keys }})
    )

    select
        {{ keys }},
        {{ tidy('_estimate') }} as estimate,
        n,
        {{ tidy('_estimate - _below') }} as low,
        {{ tidy('_estimate + _above') }} as high,
        {{ tidy('_se') }} as se,
        labels, unlabelled, judge_weight,
        {{ tidy('_alone_high - _alone_low') }} as width_from_labels_alone,
        {{ tidy('(_below + _above) * sqrt(_floor)') }} as width_with_all_labelled,
        case
            when _wanted > 1 then 0
            when _wanted > _floor then ceil(labels / (_done + (1 - _done) * (_wanted - _floor) / (1 - _floor))) - labels
        end::bigint as more_labels
    from _outlooks
)
{%- endmacro %}


{# With fewer on a side, its variance is too little known for an interval. #}
{% macro fewest_labelled_questions() -%}
    10
{%- endmacro %}
