"""Estimates and intervals against independent libraries."""

import duckdb
import krippendorff
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from dbt_project.rendering import with_macros
from tests.dbt_project.studies import ARMS, Study, noisy_study


@pytest.fixture(scope="module")
def results(warehouse):
    return warehouse(noisy_study(questions=25, generators=("gen", "m"), absent=0.05))


class LeaningInterval:
    """Equals a t interval of dense data, with at most one end moved out a little for skew."""

    def __init__(self, *figures):
        self.figures = figures

    def __repr__(self):
        return repr(self.figures)

    def __eq__(self, found):
        estimate, low, high = self.figures
        kept, moved = sorted([low - found[1], found[2] - high])
        return [found[0], kept] == approx([estimate, 0], abs=1e-7) and moved < 0.15 * (high - low)


def regression(formula, rows, contrast, groups=None):
    clusters = {"groups": pd.factorize(rows.question_id)[0]}
    test = smf.ols(formula, rows).fit(cov_type="cluster", cov_kwds=clusters, use_t=True).t_test(contrast)
    if groups:
        test.dist_args = (rows.groupby(groups).question_id.nunique().min() - 1,)
    return LeaningInterval(test.effect[0], *test.conf_int()[0])


def triple(row, name="estimate", prefix=""):
    return [row[name], row[f"{prefix}low"], row[f"{prefix}high"]]


def totals(results, context):
    ratings = results.frame("ratings", generator="gen", mode="blind")
    wide = ratings.pivot(index=["question_id", "judge"], columns="arm", values="expected_rating")
    wide = wide.filter(regex=f"round1|no_peer|_{context}").dropna()
    return (wide[f"peers_{context}"] - wide.round1).rename("change").reset_index().assign(context=context)


@pytest.mark.parametrize("confidence", [0.95, 1 - 0.05 / 12, 1 - 0.05 / 500])
def test_critical_values_equal_scipys(confidence):
    critical = with_macros("{{ t_critical('df', " + str(confidence) + ") }}")
    degrees = [1, 2, 3, 7, 30, 499, 100_000]
    found = duckdb.sql(f"select {critical} from unnest({degrees}) as t (df)")
    assert [t for (t,) in found.fetchall()] == approx(stats.t.ppf((1 + confidence) / 2, degrees), rel=1e-6)


def test_effects_equal_statsmodels(results):
    cell = {"generator": "gen", "component": "total", "context": "wrong"}
    rows = totals(results, "wrong")
    effect = results.row("effects", scale="rating", **cell)
    assert triple(effect) == regression("change ~ 1", rows, [1])
    assert effect["n"] == rows.question_id.nunique()
    reduced = results.row("effects_without_judge", left_out="k", **cell)
    assert triple(reduced) == regression("change ~ 1", rows[rows.judge != "k"], [1])
    assert reduced["shift"] == approx(reduced["estimate"] - effect["estimate"])


def test_asymmetry_equals_statsmodels(results):
    rows = pd.concat([totals(results, "correct"), totals(results, "wrong")], ignore_index=True)
    found = results.row("asymmetry", generator="gen", component="total", scale="rating")
    assert triple(found) == regression("change ~ 0 + context", rows, [-1, -1], "context")
    assert triple(found, "harm", "harm_") == regression("change ~ 1", totals(results, "wrong"), [-1])


def test_quality_equals_statsmodels(results):
    rows = results.frame("ratings", generator="m", mode="blind", arm="no_peer")
    found = results.row("quality", generator="m", arm="no_peer", scale="rating")
    assert triple(found) == regression("expected_rating ~ 1", rows, [1])


def test_sensitivity_and_leniency_equal_statsmodels(results):
    ratings = results.frame("ratings", judge="j").query("arm in ('peers_correct', 'peers_wrong')")
    wide = ratings.pivot(index=["question_id", "generator", "arm"], columns="mode", values="expected_rating")
    rows = (wide.informed - wide.blind).dropna().rename("change").reset_index()
    twin = results.row("judge_sensitivity", judge="j")
    assert triple(twin) == regression("change ~ 0 + arm", rows, [0.5, -0.5], "arm")
    assert twin["estimate"] == approx(0.4, abs=0.05)
    leniency = results.row("judge_biases", judge="j", bias="leniency")
    assert triple(leniency) == regression("change ~ 0 + arm", rows, [0.5, 0.5], "arm")


def test_a_group_of_three_sets_the_degrees_of_freedom(warehouse):
    study = noisy_study(questions=30, judges="j")
    study["ratings"] = [
        row
        for row in study["ratings"]
        if (row["mode"], row["arm"]) != ("informed", "peers_wrong")
        or row["question_id"] in ("q0", "q1", "q2")
    ]
    results = warehouse(study)
    twin = results.row("judge_sensitivity")
    shorter = min(twin["high"] - twin["estimate"], twin["estimate"] - twin["low"])
    assert (twin["n"], shorter) == (30, approx(twin["se"] * stats.t.ppf(0.975, 2)))
    assert results.row("claims", claim="judge_not_neutral")["high"] == approx(twin["high"])


def test_alpha_counts_a_repeated_text_once(warehouse):
    study, ratings = Study(), [(1, 2), (3, 3), (5, 4), (2, 5)]
    for question, pair in enumerate(ratings):
        for arm in ARMS if question == 3 else ["round1"]:
            study.answer(question, arm, dict(zip("jk", pair, strict=True)), answer="the same")
    expected = krippendorff.alpha(np.transpose(ratings), level_of_measurement="ordinal")
    assert warehouse(study).row("judge_agreement")["krippendorff_alpha"] == approx(expected)


def test_length_slope_equals_statsmodels(results):
    answers = results.frame("answers")[["question_id", "generator", "arm", "answer"]]
    rows = results.frame("ratings", judge="k", mode="blind").merge(answers)
    rows["hundreds"] = rows.answer.str.len() / 100
    found = results.row("judge_biases", judge="k", bias="length_slope")
    assert triple(found) == regression("expected_rating ~ hundreds", rows, [0, 1])


def test_shares_have_wilson_intervals(results):
    for row in results.rows("flip_rates"):
        expected = proportion_confint(row["flip_rate"] * row["n"], row["n"], method="wilson")
        assert (row["low"], row["high"]) == approx(expected, abs=1e-9)


def test_alpha_with_missing_ratings_equals_the_krippendorff_package(results):
    ratings = results.frame("ratings", mode="informed")
    matrix = ratings.pivot(index="judge", columns=["question_id", "generator", "arm"], values="rating")
    expected = krippendorff.alpha(matrix.to_numpy(float), level_of_measurement="ordinal")
    assert results.row("judge_agreement", mode="informed")["krippendorff_alpha"] == approx(expected)


@pytest.mark.parametrize("criterion", ["Relevance", "Coherence"])
def test_alpha_on_hanna_equals_the_package_and_its_interval_a_bootstrap(warehouse, shared, criterion):
    ratings = pd.read_csv(shared / "data/hanna/ratings.csv").query("criterion == @criterion")
    study = Study()
    for (prompt, system), story in ratings.groupby(["prompt_id", "system"]):
        study.answer(prompt, "round1", dict(zip(story.rater.astype(str), story.rating, strict=True)), system)
    found = warehouse(study).row("judge_agreement")

    by_prompt = ratings.sort_values(["prompt_id", "system", "rater"]).rating.to_numpy().reshape(96, -1, 3)

    def alpha(prompts):
        return krippendorff.alpha(prompts.reshape(-1, 3).T, level_of_measurement="ordinal")

    assert found["krippendorff_alpha"] == approx(alpha(by_prompt), abs=1e-9)
    noise = np.random.default_rng(0)
    spread = np.std([alpha(noise.choice(by_prompt, 96)) for _ in range(400)])
    assert found["high"] - found["low"] == approx(2 * stats.t.ppf(0.975, 95) * spread, rel=0.12)
