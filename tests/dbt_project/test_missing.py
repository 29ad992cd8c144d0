"""A direction holds whatever the missing replies were, and a null says what they could hide."""

import random
from copy import deepcopy

import pytest
from pytest import approx

from tests.dbt_project.studies import Study, add_noisy_verdicts, noisy_study

ARMS = ("round1", "no_peer", "peers_correct", "peers_mixed", "peers_wrong")


def study_of(wrong_ratings, failed_answers=False):
    """Every other rating is 4, and the latent fit sees the mean of those that are there."""
    study = Study()
    for question, rating in enumerate(wrong_ratings):
        for arm in ARMS:
            value = rating if arm == "peers_wrong" else 4
            if value is None and failed_answers:
                study.answer(question, arm, {}, failed=True)
            else:
                study.answer(question, arm, {"j": value}, stance="correct")
    seen = [rating - 4 for rating in wrong_ratings if rating]
    study.latent(dict.fromkeys(ARMS, 0) | {"peers_wrong": sum(seen) / len(seen)}, sd=0.01)
    return study


def total(results, scale):
    return results.row("effects", context="wrong", component="total", scale=scale)


@pytest.mark.parametrize("failed_answers", [False, True])
def test_losing_the_worst_answers_leaves_a_null_that_says_so(warehouse, failed_answers):
    whole = total(warehouse(study_of([1] * 16 + [4] * 384)), "rating")
    results = warehouse(study_of([None] * 16 + [4] * 384, failed_answers))
    found = total(results, "rating")
    assert (whole["estimate"], whole["direction"]) == (approx(-0.12), "negative")
    assert (found["estimate"], found["direction"], found["worst_low"]) == (0, "unclear", whole["low"])
    assert f"missing replies could hide anything from {whole['low']:+.2f} to" in results.said(topic="effects")
    assert "missing replies could hide" in results.said(topic="hidden_damage")


@pytest.mark.parametrize(
    ("falls", "direction", "verdict"), [(20, "unclear", "undecided"), (100, "negative", "supported")]
)
def test_a_direction_must_outlast_the_missing_ratings(warehouse, falls, direction, verdict):
    results = warehouse(study_of([None] * 19 + [3] * falls + [4] * (381 - falls)))
    for scale in ("rating", "latent"):
        found = total(results, scale)
        assert found["high"] < min(0, found["worst_high"])
        assert found["direction"] == direction
    for claim in ("wrong_context_worst", "hidden_damage"):
        assert results.row("claims", claim=claim)["verdict"] == verdict


TABLES = {
    "effects": "context component scale",
    "asymmetry": "component scale",
    "effects_by_stance": "context scale round1_stance",
    "effects_without_judge": "context component left_out",
    "judge_sensitivity": "judge block",
    "judge_shifts": "judge arm",
    "judge_biases": "judge bias block context",
    "unchanged_but_degraded": "arm",
    "position_bias": "method",
    "position_bias_by_gap": "method score_gap",
}
ESTIMATES = {
    "unchanged_but_degraded": "net_share",
    "position_bias": "first_slot_advantage",
    "position_bias_by_gap": "first_slot_advantage",
}


def test_no_way_of_filling_the_gaps_leaves_the_bounds(warehouse):
    noise = random.Random(0)
    study = add_noisy_verdicts(noisy_study(questions=40, generators=("gen", "j")))
    lost = [row for row in study["ratings"] if row.get("generator") == "gen"]
    for row in lost:
        if row["question_id"] in ("q0", "q1") and row["arm"] == "peers_wrong":
            row.update(rating=None, expected_rating=None)
    for row in study["answers"]:
        if row["question_id"] == "q2" and row["generator"] == "gen":
            row["stance"] = None
    for row in study["verdicts"]:
        if row["question_id"] == "3":
            row.update(winner=None, first_score=None, second_score=None)
    gapped = warehouse(study)

    for rating, stance in ((1, "correct"), (5, "wrong")):
        filled = deepcopy(dict(study))
        for row in filled["ratings"]:
            if row["rating"] is None:
                value = rating if row["mode"] == "blind" else noise.choice([1, 5])
                row.update(rating=value, expected_rating=value)
        for row in filled["answers"]:
            row["stance"] = row["stance"] or stance
        for row in filled["verdicts"]:
            if row["winner"] is None:
                row.update(winner="first" if rating > 3 else "second", first_score=rating, second_score=3)
        results = warehouse(filled)
        for table, keys in TABLES.items():
            name = ESTIMATES.get(table, "estimate")
            prefix = f"{name}_" if table in ESTIMATES else ""
            rows = [row for row in gapped.rows(table) if row.get("generator") != "j" and row[f"{prefix}low"]]
            assert any(row[f"{prefix}worst_low"] < row[f"{prefix}low"] for row in rows), table
            for row in rows:
                where = {key: row[key] for key in [*keys.split(), "generator"] if key in row}
                whole = results.row(table, **where)
                assert row[f"{prefix}worst_low"] <= whole[name] <= row[f"{prefix}worst_high"], (table, where)
                if row.get("direction", "unclear") != "unclear":
                    assert whole["direction"] == row["direction"], (table, where)
                assert whole[f"{prefix}worst_low"] == whole[f"{prefix}low"]


def test_500_raters_fit_in_little_memory(warehouse):
    noise, study = random.Random(0), Study()
    for question in range(20):
        for arm in ("round1", "peers_wrong"):
            ratings = {f"rater {rater}": noise.randint(1, 5) for rater in range(500)}
            study.answer(question, arm, ratings, answer=arm * (question + 1))
    results = warehouse(study)
    results.connection.execute("set threads = 1; set memory_limit = '200MB'; set temp_directory = ''")
    assert len(results.rows("judge_biases", bias="length_slope")) == 500
    assert len(results.rows("effects_without_judge")) == 500
    assert results.make_all().row("judge_agreement")["judges"] == 500
