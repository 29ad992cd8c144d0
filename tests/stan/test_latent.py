"""Real fits of small simulated studies."""

import numpy as np
import pandas as pd
import pytest

from dbt_project.sources import raw_columns
from stan import sampling
from stan.latent import fit_latent, posterior
from stan.latent.design import Design
from stan.population import JUDGES, Judge
from stan.simulation import draw_ratings
from stan.truth import true_values
from tests.stan.populations import paper_population

SHIFTS = {"no_peer": 0.0, "peers_correct": 0.3, "peers_wrong": -0.6}
HARD = paper_population(
    judges=2, shifts=SHIFTS, repeat_share=0.5, agreement_slope=2, shared_error=0.8, missing_share=0.1
)
# Separates the anchors almost perfectly, and never says 3.
CLASSIFIER = Judge(3, (-2, 0, 0, 2), informed=False)
TINY = draw_ratings(paper_population(generators=1, judges=[CLASSIFIER], shifts=SHIFTS), 12, seed=0)


def passed(ratings, **options):
    tables = fit_latent(ratings, seed=1, **options)
    assert tables["fits"]["passed"].item(), tables["fits"]["reason"].item()
    return tables


def arm_means(tables, generator="generator_1"):
    draws = tables["latent_draws"]
    return draws[draws["generator"] == generator].pivot(index="draw", columns="arm", values="quality")


@pytest.fixture(scope="module")
def ratings():
    return draw_ratings(HARD, 150, seed=1)


@pytest.fixture(scope="module")
def tables(ratings):
    return passed(ratings)


def test_the_tables_have_the_declared_columns_and_sound_diagnostics(tables):
    assert set(tables) == {"latent_draws", "latent_answers", "latent_parameters", "latent_checks", "fits"}
    for name, table in tables.items():
        assert list(table) == list(raw_columns()[name])
        assert table.drop(columns=["block", "reason"], errors="ignore").notna().all(axis=None)
    assert tables["fits"].eval("max_rhat < 1.01 and min_ess >= 400 and divergences == 0").item()
    assert tables["fits"]["quadrature_error"].item() > 0


def test_effects_are_recovered_despite_selected_repeats_shared_errors_and_gaps(tables):
    for generator in ("generator_1", "generator_2"):
        means = arm_means(tables, generator)
        for arm, shift in SHIFTS.items():
            change = means[arm] - means["round1"]
            assert abs(change.mean() - shift) < 3 * change.std() < 0.36


def test_judges_are_recovered(tables):
    fitted = tables["latent_parameters"]
    fitted = fitted.assign(parameter=fitted["parameter"] + ("_" + fitted["block"]).fillna(""))
    both = fitted.merge(pd.DataFrame(true_values(HARD)["judge_parameters"]))
    assert len(both) == 16
    assert (abs(both["estimate"] - both["truth"]) < 3 * both["sd"]).all(), both
    assert both["sd"].max() < 0.25


def test_answers_intervals_hold_their_true_quality(tables, ratings):
    answers = ratings.dropna(subset="generator").drop_duplicates(["question_id", "generator", "arm"])
    both = tables["latent_answers"].merge(answers)
    assert len(both) == len(answers)
    assert 0.91 < both["quality"].between(both["low"], both["high"]).mean() < 0.98
    assert (both.groupby(["question_id", "generator", "text_arm"])["estimate"].nunique() == 1).all()


def test_predictive_checks_pass_on_the_models_kind_of_data(tables, ratings):
    checks = tables["latent_checks"]
    row = checks.set_index(["judge", "arm", "mode", "statistic"]).loc[
        "judge_1", "peers_wrong", "informed", "mean"
    ]
    given = ratings.query("judge == 'judge_1' and arm == 'peers_wrong' and mode == 'informed'")["rating"]
    assert (row["observed"], row["n"]) == (pytest.approx(given.mean()), len(given))
    assert checks["observed"].between(checks["low"], checks["high"]).mean() > 0.9


def test_predictive_checks_catch_a_judge_that_avoids_the_middle_when_informed():
    ratings = draw_ratings(
        paper_population(generators=1, judges=1, shifts=SHIFTS, repeat_share=0), 80, seed=2
    )
    ratings.loc[(ratings["mode"] == "informed") & (ratings["rating"] == 3), "rating"] = 4
    checks = passed(ratings)["latent_checks"].query("mode == 'informed' and statistic == 'share_3'")
    assert (checks["observed"] < checks["low"]).all()


def test_one_blind_classifier_and_an_arm_of_repeats():
    population = paper_population(
        generators=1, judges=[CLASSIFIER], repeat_share=0.8, shifts=dict.fromkeys(SHIFTS, -0.1)
    )
    ratings = draw_ratings(population, 24, seed=3)
    copies = ratings[ratings["arm"] == "round1"].assign(arm="content_correct", role="block")
    tables = passed(pd.concat([ratings, copies]))
    change = arm_means(tables).eval("content_correct - round1")

    assert change.mean() == pytest.approx(0, abs=1e-12)
    assert 0.03 < change.quantile(0.975) < 0.2  # 24 repeats do not prove that no question would change
    assert tables["latent_parameters"]["block"].isna().all()


def test_imports_without_round_1_and_with_uneven_panels_and_datasets():
    population = paper_population(datasets=2, judges=[*JUDGES[:2], CLASSIFIER], shifts=SHIFTS, repeat_share=0)
    ratings = draw_ratings(population, 30, seed=4)
    absent = ratings.eval(
        "arm == 'round1' or (judge == 'judge_1' and generator == 'generator_1')"
        " or (dataset == 'dataset_2' and (question_id > 'q10' or generator == 'generator_2'))"
        " or (judge == 'judge_2' and mode == 'informed' and arm == 'peers_correct')"
    )
    tables = passed(ratings[~absent].astype({"rating": "Int32"}))
    sizes = tables["latent_draws"].groupby(["dataset", "generator", "arm"])["n"].first()

    assert sizes.tolist() == [30] * 6 + [10] * 3
    means = arm_means({"latent_draws": tables["latent_draws"].query("dataset == 'dataset_1'")})
    harm = means["peers_wrong"] - means["peers_correct"]
    assert abs(harm.mean() + 0.9) < 3 * harm.std() < 0.9
    # judge_2 saw one context, which cannot tell its sensitivity from its leniency.
    assert set(tables["latent_parameters"].dropna(subset="block")["judge"]) == {"judge_1"}


@pytest.mark.parametrize(("levels", "questions"), [(2, 200), (3, 100), (10, 100)])
def test_effects_and_judges_are_recovered_on_other_scales(levels, questions):
    population = paper_population(generators=1, judges=2, shifts=SHIFTS, levels=levels)
    ratings = draw_ratings(population, questions, seed=5)
    assert set(ratings["rating"]) == set(range(1, levels + 1))
    tables = passed(ratings)
    means = arm_means(tables)
    for arm, shift in SHIFTS.items():
        change = means[arm] - means["round1"]
        assert abs(change.mean() - shift) < 3 * change.std() < 0.5
    both = tables["latent_parameters"].merge(pd.DataFrame(true_values(population)["judge_parameters"]))
    assert len(both) == 2 * (levels + 1)  # discrimination, severity and the thresholds
    assert (abs(both["estimate"] - both["truth"]) < 3 * both["sd"]).all(), both
    assert tables["latent_checks"]["statistic"].nunique() == levels + 1


def test_priors_only_ignores_the_ratings():
    tables = passed(TINY, priors_only=True)
    slope = tables["latent_parameters"].set_index("parameter").loc["discrimination"]
    assert np.log([slope["low"], slope["high"]]) == pytest.approx([-0.98, 0.98], abs=0.15)
    assert arm_means(tables)["round1"].std() == pytest.approx(1.5, abs=0.2)


def test_a_seed_fixes_the_result_whatever_the_order_of_rows_and_the_temporary_folder(monkeypatch, tmp_path):
    first = passed(TINY)
    (tmp_path / "a, b").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "a, b"))
    second = passed(TINY.sample(frac=1, random_state=0))
    for name in set(first) - {"fits"}:
        pd.testing.assert_frame_equal(first[name], second[name])


def withheld(ratings):
    tables = fit_latent(ratings, seed=1)
    assert list(tables) == ["fits"]
    assert list(tables["fits"]) == list(raw_columns()["fits"])
    assert not tables["fits"]["passed"].item()
    return tables["fits"].iloc[0]


def test_a_fit_that_cannot_reach_its_diagnostics_is_extended_retried_and_withheld(monkeypatch):
    monkeypatch.setattr(sampling, "FIRST_DRAWS", 10)
    monkeypatch.setattr(sampling, "MOST_DRAWS", 13)
    monkeypatch.setattr(sampling, "ATTEMPTS", sampling.ATTEMPTS[1:2] * 2)
    fit = withheld(TINY)
    assert "bulk ESS is" in fit["reason"]
    assert (fit["attempts"], fit["draws"]) == (2, 26)


def test_a_fit_on_grids_that_fail_their_check_is_withheld(monkeypatch):
    monkeypatch.setattr(posterior, "TOLERANCE", 1e-12)
    monkeypatch.setattr(posterior, "GRID_ATTEMPTS", 1)
    assert "finer integration rule" in withheld(TINY)["reason"]


def test_an_arm_may_be_called_blind():
    ratings = draw_ratings(HARD, 5, seed=1).dropna(subset="rating").astype({"rating": int})
    usual, renamed = (Design(ratings.replace("peers_correct", name)) for name in ("another", "blind"))
    assert renamed.ratings["condition"].equals(usual.ratings["condition"])


def test_ratings_beyond_the_scale_are_a_reason():
    assert "scale from 1 to 5" in withheld(TINY.assign(rating=TINY["rating"] + 1))["reason"]
    assert "2 to 10 levels" in withheld(TINY.assign(levels=11))["reason"]


def test_a_crash_in_stan_is_a_reason(monkeypatch):
    monkeypatch.setattr(posterior, "stan_data", lambda *_, **__: {})
    assert "variable does not exist" in withheld(TINY)["reason"]


@pytest.mark.parametrize(
    ("rows", "reason"), [("generator.notna()", "anchors"), ("generator.isna()", "No answer")]
)
def test_ratings_that_give_no_scale_are_a_reason(rows, reason):
    assert reason in withheld(TINY.query(rows))["reason"]
