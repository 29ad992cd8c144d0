"""A judge counts on each scale by the score that the scale uses, and noise counts on none."""

from collections import defaultdict

import pytest
from pytest import approx
from scipy.stats import binom, binomtest

from tests.dbt_project.studies import ARMS, Study

FAINT = [(4.3, 3.9)] * 20  # the digit is always 4
SIZES = (*range(1, 26), 60)


def damaged(judges, generator="gen", study=None):
    """Wrong peers cost every answer something, by judge, though none flips."""
    study = Study() if study is None else study
    for question in range(8):
        for arm in ARMS:
            ratings = {judge: 4.3 - loss * (arm == "peers_wrong") for judge, loss in judges.items()}
            study.answer(question, arm, ratings, generator, stance="correct")
    return study


def test_a_blind_digit_counts_on_the_rating_scale_and_reassures_nobody(warehouse):
    study = damaged({"faint": 0.4})
    study.anchors("faint", FAINT)
    results = warehouse(study).make_all()

    audit = results.row("anchor_audit")
    assert [audit[name] for name in ("ordered_share", "digit_ordered_share", "separation")] == [1, 0, 0.4]
    assert audit["counts_on"] == results.row("panels")["counts_on"] == "rating"
    assert results.row("effects", context="wrong", component="net")["estimate"] == approx(-0.4)
    for table in ("int_latent_input", "unchanged_but_degraded", "degraded_by_judge"):
        assert results.rows(table) == []
    assert {row["degraded"] for row in results.rows("answers") + results.rows("stance_transitions")} == {None}
    assert results.row("claims", claim="hidden_damage")["verdict"] == "undecided"
    assert "Hidden damage was not measured for gen" in results.said(level="problem")
    assert "faint passed the anchor audit on its expected rating only" in results.said(level="caveat")
    assert results.said(topic="hidden_damage") == ""


def test_a_blind_digit_does_not_dilute_the_falls_that_another_judge_sees(warehouse):
    study = damaged({"faint": 0.4, "sharp": 1}, study=Study(stance_model="faint"))
    damaged({"faint": 0, "sharp": 0}, "steady", study)
    study.anchors("faint", FAINT)
    study.anchors("sharp")
    results = warehouse(study)

    effect = results.row("effects", generator="gen", context="wrong", component="net")
    assert effect["estimate"] == approx(-0.7)
    assert results.row("unchanged_but_degraded", generator="gen", arm="peers_wrong")["share"] == 1
    assert results.row("rate_comparisons", arm="peers_wrong", rate="degraded_share")["estimate"] == 1
    assert {row["judge"] for row in results.rows("int_latent_input")} == {"sharp"}
    assert results.row("judge_agreement", mode="blind")["panel_alpha"] is None
    said = results.said(topic="audit")
    assert "It counts on the rating and latent scales" in said and "not measured" not in said
    assert "stances were read by faint, which did not pass the anchor audit on its digit" in said


def test_the_digit_is_no_second_chance(warehouse):
    study = Study()
    study.anchors("odd", [(4, 3)] * 20)
    for row in study["ratings"]:
        row["expected_rating"] = 3.5
    audit = warehouse(study).row("anchor_audit")
    assert (audit["digit_ordered_share"], audit["digit_passed"], audit["counts_on"]) == (1, False, "none")


@pytest.mark.parametrize(
    ("levels", "high", "low", "chance"), [(5, 3.6, 3.4, 0.5), (5, 4, 3, 10 / 25), (10, 4, 3, 45 / 100)]
)
def test_noise_fails_99_times_in_100_at_the_lowest_pass_mark(warehouse, levels, high, low, chance):
    """Every count of ordered pairs from half up is a judge, so the chance of a pass is exact."""
    rubric = f"[rubrics.quality]\ninstruction = 'Rate.'\nlevels = {list('abcdefghij'[:levels])}"
    study = Study(rubric, audit_share=0.5)
    for n in SIZES:
        for hits in range(n // 2, n + 1):
            study.anchors(f"{hits} {n}", [(high, low)] * hits + [(low, high)] * (n - hits))
    passes = defaultdict(float)
    for row in warehouse(study).rows("anchor_audit"):
        hits, n = map(int, row["judge"].split())
        beats_half = binomtest(hits, n).proportion_ci(method="wilson").low > 0.5
        assert row["passed"] == row["digit_passed"] == (beats_half and binom.sf(hits - 1, n, chance) <= 0.01)
        passes[n] += row["passed"] * binom.pmf(hits, n, chance)
    assert len(passes) == len(SIZES) and 0.005 < max(passes.values()) <= 0.01
