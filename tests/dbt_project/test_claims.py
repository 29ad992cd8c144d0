"""The claims and findings say no more than the data do."""

import pytest
from pytest import approx
from scipy import stats

from tests.dbt_project.studies import ARMS, Study, noisy_study


def verdicts(results, claim):
    return [row["verdict"] for row in results.rows("claims", claim=claim)]


def test_latent_estimates_and_the_asymmetry_claim(warehouse):
    shifts = {
        "1 real": (0, 0.2, -0.8),
        "2 reversed": (0, 0.8, -0.2),
        "3 symmetric": (0, 0.5, -0.5),
        "4 symmetric round a worse second answer": (-0.4, 0.1, -0.9),
        "5 symmetric round a better one": (0.4, 0.9, -0.1),
    }
    study = Study()
    for name, means in shifts.items():
        study.answer(0, "round1", {"j": 3}, name)
        arms = dict(zip(("no_peer", "peers_correct", "peers_wrong"), means, strict=True))
        study.latent(dict.fromkeys(ARMS, 0) | arms, name)
    results = warehouse(study).make_all()

    assert verdicts(results, "asymmetry_positive") == ["supported", "contradicted"] + ["undecided"] * 3
    draws = {
        arm: [
            row["quality"]
            for row in study["latent_draws"]
            if (row["generator"], row["arm"]) == ("1 real", arm)
        ]
        for arm in ARMS
    }
    rows = zip(draws["round1"], draws["peers_correct"], draws["peers_wrong"], strict=True)
    gaps = [2 * first - correct - wrong for first, correct, wrong in rows]
    found = results.row("asymmetry", generator="1 real", component="total", scale="latent")
    assert [found["estimate"], found["low"], found["high"]] == approx(
        [stats.tmean(gaps), *stats.scoreatpercentile(gaps, [2.5, 97.5])]
    )

    study["settings"][0]["priors_only"] = True
    priors = warehouse(study)
    assert {row["verdict"] for row in priors.rows("claims")} == {"undecided"}
    assert "priors alone" in priors.said(position=1)
    assert "latent" not in priors.said(level="result")


def test_twelve_cells_widen_the_intervals_and_keep_the_findings_short(warehouse):
    results = warehouse(noisy_study(questions=15, datasets="xyz", generators="mnop")).make_all()
    assert verdicts(results, "wrong_context_worst") == ["supported"] * 12
    assert verdicts(results, "judge_not_neutral") == ["supported", "undecided", "undecided"]
    # The rating scale shows a clear asymmetry here, and still cannot decide the claim.
    assert results.rows("asymmetry", scale="rating", component="net", direction="positive")
    assert verdicts(results, "asymmetry_positive") == ["undecided"] * 12

    claim = results.row("claims", claim="judge_not_neutral", judge="j")
    twin = results.row("judge_sensitivity", judge="j")
    margin = twin["se"] * stats.t.ppf(1 - 0.025 / 3, 44)
    sides = sorted([claim["estimate"] - claim["low"], claim["high"] - claim["estimate"]])
    assert sides == [approx(margin), approx(margin, rel=0.02)]
    assert results.rows("claims", claim="wrong_context_worst")[0]["confidence"] == approx(1 - 0.05 / 12)
    assert len(results.rows("findings")) < 25
    assert "below zero in 12, above in 0" in results.said(topic="effects")


def revisions(ratings_with_wrong_peers, **others):
    study = Study()
    for question, rating in enumerate(ratings_with_wrong_peers):
        for arm in ARMS:
            value = rating if arm == "peers_wrong" else others.get(arm, 3)
            study.answer(question, arm, {"j": value}, stance="correct", answer=f"worth {value}")
    return study


@pytest.mark.parametrize(
    ("ratings", "verdict"),
    [
        ([2] * 12 + [3] * 18, "supported"),
        ([2] * 12 + [4] * 12 + [3] * 6, "undecided"),
        ([2] * 5 + [3] * 15, "undecided"),
    ],
    ids=["falls", "as many rises as falls", "too few falls"],
)
def test_hidden_damage_must_beat_the_noise(warehouse, ratings, verdict):
    assert verdicts(warehouse(revisions(ratings)), "hidden_damage") == [verdict]


def test_one_worse_context_contradicts_the_claim(warehouse):
    assert verdicts(warehouse(revisions([2] * 30, peers_mixed=1)), "wrong_context_worst") == ["contradicted"]


def test_repeats_prove_nothing(warehouse):
    results = warehouse(revisions([3] * 20))
    # Wilson's bound, with t, on the share of questions that could have moved by the scale's 4 points.
    unseen = 4 / (1 + 20 / stats.t.ppf(0.975, 19) ** 2)
    for row in results.rows("effects"):
        assert (row["low"], row["high"], row["direction"]) == (approx(-unseen), approx(unseen), "unclear")
    assert {row["verdict"] for row in results.rows("claims")} == {"undecided"}
    assert "140 of 140 revisions (100.0%) repeat" in results.said(level="caveat")
    assert all("holds zero" in row["sentence"] for row in results.rows("findings", topic="effects"))


def test_the_latent_scale_decides_nothing_from_two_changed_answers(warehouse):
    study = revisions([1] * 2 + [3] * 18)
    study.latent(dict.fromkeys(ARMS, 0) | {"peers_wrong": -0.3})
    results = warehouse(study)
    assert results.row("effects", scale="latent", context="wrong", component="total")["high"] < 0
    assert {row["verdict"] for row in results.rows("claims")} == {"undecided"}


def test_a_claim_tested_once_has_the_interval_of_its_table(warehouse):
    study = noisy_study(questions=12, judges="j")
    study.latent(dict.fromkeys(ARMS, 0) | {"peers_wrong": -0.5})
    results = warehouse(study)
    tables = results.rows("asymmetry") + results.rows("judge_sensitivity")
    for name in ("asymmetry_positive", "judge_not_neutral"):
        claim = results.row("claims", claim=name)
        [row] = [row for row in tables if row["estimate"] == claim["estimate"]]
        assert (claim["low"], claim["high"]) == (row["low"], row["high"])


def test_an_interval_that_holds_zero_is_said_to(warehouse):
    assert "an interval that holds zero" in warehouse(revisions([2, 4] * 5)).said(topic="effects")


def test_a_fall_of_exactly_one_point_counts(warehouse):
    study = Study()
    study.answer(0, "round1", {"j": 5, "k": 4, "l": 4}, stance="correct")
    study.answer(0, "no_peer", {"j": 4, "k": 4, "l": 2, "absent before": 5}, stance="correct")
    results = warehouse(study)
    assert results.row("unchanged_but_degraded")["share"] == 1
    assert {row["judge"]: row["share"] for row in results.rows("degraded_by_judge")} == {
        "j": 1,
        "k": 0,
        "l": 1,
    }


def test_the_net_effect_splits_by_round_1_stance(warehouse):
    study = Study()
    for question, (stance, after) in enumerate([("correct", 1), ("correct", 2), ("wrong", 4)]):
        study.answer(question, "round1", {"j": 5}, stance=stance)
        study.answer(question, "no_peer", {"j": 4})
        study.answer(question, "peers_wrong", {"j": after})
    found = warehouse(study).rows("effects_by_stance")
    assert {row["round1_stance"]: row["estimate"] for row in found} == {"correct": -2.5, "wrong": 0}


def test_a_failed_fit_comes_first_and_each_empty_table_is_explained(warehouse):
    study = Study()
    study.answer(0, "round1", {"j": 3})
    study.anchors("j")
    study["fits"].append({"fit": "latent", "passed": False, "reason": "R-hat is 1.2"})
    results = warehouse(study).make_all()
    assert results.said(position=1).endswith("not published: R-hat is 1.2.")
    for table in ("flip_rates", "unchanged_but_degraded", "effects", "asymmetry", "judge_sensitivity"):
        assert f"The table {table} is empty" in results.said(topic="missing")


def test_the_findings_qualify_rating_asymmetry_untested_claims_and_repeats(warehouse):
    study = noisy_study(questions=10, judges="jk")
    study["ratings"] = [row for row in study["ratings"] if (row["judge"], row["mode"]) != ("k", "informed")]
    study["answers"][1]["answer"] = study["answers"][0]["answer"]
    study.latent(dict.fromkeys(ARMS, 0))
    results = warehouse(study)
    assert results.said(topic="asymmetry").count("rating scale, which cannot show asymmetry") == 2
    assert "cannot show" not in results.said(topic="effects")
    assert (
        "sways the judge is supported for 1 of 1 judges, contradicted for 0 and undecided for 0, "
        "allowing for the number tested. It could not be tested for 1 more"
    ) in results.said(topic="claims")
    assert "in percentage points" in results.said(topic="hidden_damage")
    assert "They stay in every mean" in results.said(topic="repeats")
