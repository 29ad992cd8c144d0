{#
    A subquery with one row per `keys` (never null): the mean of `value` and its 95% interval, clustered by question.

    With `part` and `weight` it is a weighted sum of the parts' means, and `parts` says how many were found.
    This is least squares on one dummy per part, with the usual small-sample correction of the sandwich
    variance. The smallest part sets the degrees of freedom, since its variance is the least known: a part with a
    single question has no interval.
#}
{% macro clustered(source, keys, value, part='0', weight='1', question='dataset, question_id') -%}
(
    with _clusters as (
        select
            {{ keys }},
            hash({{ question }}) as _question,
            {{ part }} as _part,
            {{ weight }} as _weight,
            fsum({{ value }}) as _total,
            count(*) as _size
        from {{ source }}
        where ({{ value }}) is not null
        group by all
    ),

    _parts as (
        select
            {{ keys }},
            _part,
            any_value(_weight) * fsum(_total) / sum(_size) as _term,
            fsum(_total) / sum(_size) as _mean,
            sum(_size) as _rows,
            count(*) as _questions
        from _clusters
        group by all
    ),

    _influences as (
        select
            {{ keys }},
            _question,
            sum(_weight * (_total - _mean * _size) / _rows) as _influence,
            abs(sum(_weight * _total / _size)) > 1e-9 as _changed
        from _clusters
        inner join _parts using ({{ keys }}, _part)
        group by all
    ),

    _spreads as (
        select
            {{ keys }},
            count(*) as n,
            count(*) filter (_changed) as n_changed,
            fsum(_influence * _influence) as _squares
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
                then sqrt(any_value(_squares) * n / (n - 1) * (sum(_rows) - 1) / (sum(_rows) - count(*)))
            end as _se
        from _parts
        inner join _spreads using ({{ keys }})
        group by {{ keys }}, n, n_changed
    ),

    _critical as materialized (
        select df, {{ t_critical('df') }} as _t
        from (select distinct df from _estimates where df > 0)
    )

    select
        {{ keys }},
        {{ tidy('_estimate') }} as estimate,
        n,
        {{ tidy('_estimate - _t * _se') }} as low,
        {{ tidy('_estimate + _t * _se') }} as high,
        {{ tidy('_se') }} as se,
        df,
        n_changed,
        parts
    from _estimates
    left join _critical using (df)
)
{%- endmacro %}
