"""The intervals' coverage and width, on the project's SQL. `benchmarks.coverage` runs the whole grid."""

import duckdb
import numpy as np
import pytest
from scipy import stats

from benchmarks.coverage import DENSE, coverage, intervals, widening
from dbt_project.rendering import with_macros


@pytest.mark.parametrize(
    ("design", "questions", "share"),
    [
        ("difference: -2", 50, 0.05),
        ("difference: -2", 20, 0.1),
        ("difference: -2", 500, 0.01),
        ("difference: -4", 20, 0.1),
        ("difference: -1, +1, at times -4", 50, 0.2),
        ("difference: -3.5, and noise of 0.03 on all", 50, 0.05),
        ("quality: falls from 5", 20, 0.1),
        ("contrast of two groups", 20, 0.1),
        ("length slope: long answers fail", 20, 0.2),
        ("kappa", 20, 0.1),
        ("weighted kappa, mostly 5", 20, 0.2),
        ("alpha", 20, 0.1),
    ],
)
def test_rare_changes_are_covered_where_a_t_interval_fails(design, questions, share):
    assert (
        coverage(design, questions, share, 400) >= 0.93 > coverage(design, questions, share, 400, plain=True)
    )


@pytest.mark.parametrize(
    ("design", "questions", "share"),
    [
        ("comparison of effects: none", 50, 1),
        ("comparison of rates: halved", 50, 1),
        ("share of 10 samples: half agree", 20, 0.2),
        ("share of 3 samples: most agree", 50, 0.5),
    ],
)
def test_comparisons_and_shares_of_samples_are_covered_and_no_more(design, questions, share):
    assert 0.93 <= coverage(design, questions, share, 1000) <= 0.98


@pytest.mark.parametrize("design", DENSE)
def test_dense_data_widen_by_at_most_15_percent(design):
    assert widening(design, 20, 200) <= 1.15


@pytest.mark.parametrize(
    ("design", "lowest", "highest"),
    [("difference: -4 or +4", -4, 4), ("quality: falls from 5", 1, 5), ("weighted kappa", -1, 1)],
)
def test_an_interval_is_never_a_point_and_stays_on_the_scale(design, lowest, highest):
    found = intervals(design, 3, 0.3, 200)
    assert ((lowest <= found.low) & (found.low < found.high) & (found.high <= highest)).all()


@pytest.mark.parametrize("pairs", [20, 50, 150, 500, 1500])
def test_the_exact_coverage_of_a_win_rate(pairs):
    columns = with_macros("{{ wilson('rate', '(wins / pairs)', 'pairs', first=true, padded=true) }}")
    found = duckdb.sql(
        f"select {columns} from (select range as wins, {pairs} as pairs from range({pairs + 1}))"
    ).df()
    for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5):
        covering = np.flatnonzero((found.low <= rate) & (rate <= found.high))
        assert stats.binom.pmf(covering, pairs, rate).sum() >= 0.93
