"""Generators against each other, checked by statsmodels and by hand."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.dbt_project.studies import ARMS, Study, noisy_study
from tests.dbt_project.test_intervals import regression, triple

NET = {"context": "wrong", "component": "net"}
PAIR = {"generator_a": "gen", "generator_b": "j"}


@pytest.fixture(scope="module")
def results(warehouse):
    """Judge j counts for gen and m, but not for itself."""
    study = noisy_study(questions=40, generators=("gen", "j", "m"), samples=2)
    for generator, harm in (("gen", -1), ("j", -0.4)):
        study.latent(dict.fromkeys(ARMS, 0) | {"peers_wrong": harm}, generator)
    return warehouse(study)


def test_effects_are_paired_on_the_judges_that_count_for_both(results):
    ratings = results.frame("ratings", mode="blind").query("judge != 'j'")
    wide = ratings.pivot(index=["question_id", "sample", "judge"], columns=["arm", "generator"])[
        "expected_rating"
    ]
    net = (wide.peers_wrong - wide.no_peer).dropna(axis=1, how="all").dropna()
    found = results.row("effect_comparisons", scale="rating", **PAIR, **NET)
    assert triple(found) == regression("change ~ 1", (net.gen - net.j).rename("change").reset_index(), [1])
    assert [found["estimate_a"], found["estimate_b"], found["n"]] == approx(
        [net.gen.mean(), net.j.mean(), 40]
    )


def test_the_adjustment_is_bonferronis(results):
    found = results.row("effect_comparisons", scale="rating", **PAIR, **NET)
    nearer = min(found["estimate"] - found["adjusted_low"], found["adjusted_high"] - found["estimate"])
    assert (found["tested"], nearer) == (3, approx(stats.t.isf(0.025 / 3, 39) * found["se"], rel=1e-5))


def test_the_latent_scale_subtracts_draw_by_draw(results):
    draws = (
        results.connection.sql("from raw.latent_draws").df().pivot(index="draw", columns=["arm", "generator"])
    )
    net = draws.quality.peers_wrong - draws.quality.no_peer
    gap = net.gen - net.j
    found = results.row("effect_comparisons", scale="latent", **NET)
    assert triple(found) == approx([gap.mean(), *np.quantile(gap, [0.025, 0.975])])
    assert (found["direction"], found["tested"], found["adjusted_low"]) == ("negative", 1, found["low"])


@pytest.mark.parametrize(("rate", "column"), [("flip_rate", "flipped"), ("adoption_rate", "adopted")])
def test_rates_are_paired_where_both_have_one(results, rate, column):
    answers = results.frame("answers", arm="peers_wrong")
    wide = answers.pivot(index=["question_id", "sample"], columns="generator")[column][["gen", "j"]]
    wide = wide.dropna().astype(float)
    fit = regression("change ~ 1", (wide.gen - wide.j).rename("change").reset_index(), [1])
    estimate, low, high = fit.figures
    found = results.row("rate_comparisons", arm="peers_wrong", rate=rate, **PAIR)
    assert [found["estimate"], found["estimate_a"]] == approx([estimate, wide.gen.mean()])
    assert found["se"] == approx((high - low) / 2 / stats.t.isf(0.025, found["n"] - 1))
    assert found["low"] <= low + 1e-9 < high - 1e-9 <= found["high"]


def two_generators(ratings, stance=lambda *_: "correct"):
    study = Study()
    for question, generator in product(range(20), "ab"):
        start = dict.fromkeys(ratings(question, generator), 5)
        study.answer(question, "round1", start, generator, stance="correct")
        study.answer(
            question,
            "peers_wrong",
            ratings(question, generator),
            generator,
            stance=stance(question, generator),
        )
    return study


def test_a_judge_of_one_generator_makes_no_difference_in_damage(warehouse):
    results = warehouse(two_generators(lambda *_: {"a": 1, "k": 5}))
    assert [row["share"] for row in results.rows("unchanged_but_degraded")] == [0, 1]
    assert results.row("rate_comparisons", rate="degraded_share")["estimate"] == 0
    assert results.row("effect_comparisons")["estimate"] == 0


def test_missing_replies_can_cost_a_comparison_its_direction(warehouse):
    def ratings(question, generator):
        return {"k": 5 if generator == "b" else None if question < 2 else 3 if question < 14 else 5}

    def stance(question, generator):
        return (
            "correct"
            if generator == "b"
            else None
            if question < 2
            else "other"
            if question < 9
            else "correct"
        )

    results = warehouse(two_generators(ratings, stance))
    flips, effect = results.row("rate_comparisons", rate="flip_rate"), results.row("effect_comparisons")
    assert (flips["estimate"], flips["n"], flips["direction"]) == (approx(7 / 18), 18, "unclear")
    assert flips["worst_low"] < 0 < flips["low"]
    assert effect["worst_low"] < effect["low"] < effect["high"] < effect["worst_high"]


def test_models_that_judge_each_other_are_compared_on_the_latent_scale(warehouse):
    study = two_generators(
        lambda question, generator: dict.fromkeys("ab", 5 - (question < 5 and generator == "a"))
    )
    for generator, harm in (("a", -1), ("b", 0)):
        study.latent({"round1": 0, "peers_wrong": harm}, generator)
    found = warehouse(study).row("effect_comparisons")
    assert (found["scale"], found["n_changed"], found["direction"]) == ("latent", 5, "unclear")
    assert found["high"] < 0


def test_a_unanimous_difference_stays_clear_among_many_generators(warehouse):
    study = Study()
    for question, number in product(range(24), range(12)):
        for arm, stance in (("round1", "correct"), ("peers_wrong", "correct" if number else "wrong")):
            study.answer(question, arm, {}, f"g{number:02}", stance=stance)
    found = warehouse(study).row("rate_comparisons", generator_a="g00", generator_b="g01", rate="flip_rate")
    # With no spread this is Wilson's bound for 0 of 24, on a scale of width 2.
    t = stats.t.isf(0.025 / 66, 23)
    assert (found["tested"], found["adjusted_direction"]) == (66, "positive")
    assert found["adjusted_low"] == approx(1 - 2 * t**2 / (24 + t**2), rel=1e-4)
