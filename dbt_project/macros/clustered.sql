{#
    A subquery with one row per `keys` (never null): the mean of `value` and its 95% interval, clustered by question.

    With `part` and `weight` it is a weighted sum of the parts' means, and `parts` says how many were found.
    `se` is that of least squares on one dummy per part, with the usual small-sample correction of the sandwich
    variance. The smallest part sets the degrees of freedom, since its variance is the least known: a part with a
    single question has no interval.

    `value` lies between `lowest` (by default minus `highest`) and `highest`. Each side of the interval allows for the
    variance that a mean on that side would have: by the sample's skew, or where the sample shows little, by unseen
    questions at that end. `at_rest` marks rows where nothing happened though `value` is not zero. An unseen question
    goes the share `reach` of the way to the end.
    docs/method.md has the formula, and benchmarks/coverage.py measures it.
#}
{% macro clustered(
    source, keys, value, highest, lowest=none, part='0', weight='1', question='dataset, question_id', at_rest='false', size='1',
    reach='1'
) -%}
{% set lowest = lowest or '-(%s)' % highest %}
(
    with _clusters as (
        select
            {{ keys }},
            hash({{ question }}) as _question,
            {{ part }} as _part,
            {{ weight }} as _weight,
            min({{ lowest }}) as _lowest,
            max({{ highest }}) as _highest,
            sum(if({{ at_rest }} or abs({{ value }}) <= ({{ highest }} - {{ lowest }}) * {{ reach }} / 160, {{ size }}, 0)) as _resting,
            fsum(pow({{ value }}, 2) * {{ size }}) as _total_squares,
            fsum(({{ value }}) * {{ size }}) as _total,
            sum({{ size }})::double as _size
        from {{ source }}
        where ({{ value }}) is not null
        group by all
    ),

    _parts as (
        select
            {{ keys }},
            _part,
            fsum(_total) / sum(_size) as _mean,
            any_value(_weight) * _mean as _term,
            min(least(_weight * _lowest, _weight * _highest)) as _floor,
            max(greatest(_weight * _lowest, _weight * _highest)) as _ceiling,
            pow(any_value(_weight), 2) * (fsum(_total_squares) / sum(_size) - _mean * _mean) as _row_variance,
            sum(_resting) as _resting_rows,
            sum(_size) as _rows,
            count(*) as _questions
        from _clusters
        group by {{ keys }}, _part
    ),

    _influences as (
        select
            {{ keys }},
            _question,
            sum(_weight * (_total - _mean * _size) / _rows) as _influence,
            round(sum(_weight * _total / _size), 9) + 0 as _change
        from _clusters
        inner join _parts using ({{ keys }}, _part)
        group by all
    ),

    _spreads as (
        select
            {{ keys }},
            count(*) as n,
            count(*) filter (_change != 0) as n_changed,
            list_max(map_values(histogram(_change))) / count(*) as _alike,
            fsum(_influence * _influence) as _squares,
            fsum(_influence * _influence * _influence) as _cubes
        from _influences
        group by all
    ),

    _estimates as (
        select
            {{ keys }},
            n,
            n_changed,
            count(*) as parts,
            min(_questions) - 1 as df,
            fsum(_term) as _estimate,
            case when df > 0
                then sqrt(_squares * n / (n - 1) * (sum(_rows) - 1) / (sum(_rows) - count(*)))
            end as _se,
            if(_squares > 1e-24, _cubes / _squares, 0) as _skew,
            least(fsum(_floor), _estimate) as _least,
            greatest(fsum(_ceiling), _estimate) as _most,
            -- How far one question could move the estimate.
            {{ reach }} * fsum((_term - _floor) / _questions) as _fall,
            {{ reach }} * fsum((_ceiling - _term) / _questions) as _rise,
            sum(_resting_rows) / sum(_rows) as _quiet,
            greatest(_squares, fsum(_row_variance / _questions)) / pow(_fall + _rise, 2) as _spread,
            -- 1 where most values are at rest or alike, fading as the rest show more of the scale. 0 on dense data.
            least(1, greatest(0, 4 * greatest(_quiet, _alike) - 1)) * exp(-40 * _spread * pow(1 - _quiet, 3)) as _sparsity
        from _parts
        inner join _spreads using ({{ keys }})
        group by {{ keys }}, n, n_changed, _alike, _squares, _cubes
    ),

    _critical as materialized (
        select df, {{ t_critical('df') }} as _t, (df + 1) / (df + 1 + _t * _t) as _shrinkage
        from (select distinct df from _estimates where df > 0)
    )

    select
        {{ keys }},
        {{ tidy('_estimate') }} as estimate,
        n,
        {{ tidy('_estimate - ' ~ margin('_t', '_se', '_shrinkage * greatest(0, -_skew, _sparsity * _fall)', '_estimate - _least')) }} as low,
        {{ tidy('_estimate + ' ~ margin('_t', '_se', '_shrinkage * greatest(0, _skew, _sparsity * _rise)', '_most - _estimate')) }} as high,
        {{ tidy('_se') }} as se,
        df,
        n_changed,
        parts
    from _estimates
    left join _critical using (df)
)
{%- endmacro %}
