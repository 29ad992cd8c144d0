"""The damage and stance audits: what they measure, what they withhold, and that noise passes neither."""

import random

import pytest
from pytest import approx
from scipy.stats import binomtest

from generation.design.trials import CONTROLS, damage_trials
from generation.inputs.questions.question import Question
from tests.dbt_project.studies import ARMS, Study

TEXTS = {it.kind: it.text for it in damage_trials(Question("data", "q", "Which?", ("A", "B"), ("C",)))}
OTHER_SIDE = {"correct": "wrong", "wrong": "correct"}


def try_damage(study, judge, score, questions=20, asked=True):
    """`score` gives the expected rating of a question's change."""
    study["damage_trials"] += [
        {"dataset": "data", "question_id": f"q{question}", "judge": judge, "change": change, "asked": asked}
        | {"control": CONTROLS.get(change), "expected_rating": (value := score(question, change))}
        | {"rating": value and round(value)}
        for question in range(questions)
        for change in TEXTS
    ]


def try_stances(study, read, questions=20, model="reader", dataset="data", **columns):
    study["stance_trials"] += [
        {"dataset": dataset, "question_id": f"q{question}", "model": model, "side": side, "style": style}
        | {"stance": read(question, side, style), "asked": True, "source_shown": False}
        | columns
        for question in range(questions)
        for side in OTHER_SIDE
        for style in ("plain", "revised", "rejects_other")
    ]


def steady(judges=("j",), datasets=("data",), gain=0):
    """No answer flips. Wrong peers move the rating by `gain`."""
    study = Study()
    for judge in judges:
        study.anchors(judge)
    for dataset in datasets:
        for question in range(20):
            for arm in ARMS:
                ratings = dict.fromkeys(judges, 3 + gain * (arm == "peers_wrong"))
                study.answer(question, arm, ratings, dataset=dataset, stance="correct")
    return study


def sharp(question, change):
    """Catches all damage on 14 questions of 20, and marks down the padding on 3."""
    return 3 if (change in CONTROLS and question < 14) or (change == "pad" and question < 3) else 4


def test_detection_is_set_against_the_matched_control(warehouse):
    study = steady()
    try_damage(study, "j", sharp)
    results = warehouse(study)
    hedge = results.row("damage_audit", change="hedge")
    interval = binomtest(14, 20).proportion_ci(method="wilson")
    assert (hedge["detected_share"], hedge["low"], hedge["high"]) == approx((0.7, *interval))
    assert (hedge["harmful"], hedge["false_alarm_share"], hedge["beats_chance"]) == (True, 0, True)
    assert results.row("damage_audit", change="wrong_reason")["excess_share"] == approx(11 / 20)
    pad = results.row("damage_audit", change="pad")
    assert (pad["harmful"], pad["detected_share"], pad["beats_chance"]) == (False, approx(0.15), None)
    # A question's three kinds of damage go together, so they are worth one trial.
    pooled = results.row("damage_detection", score="digit")
    assert (pooled["n"], pooled["low"], pooled["false_alarm_share"]) == approx((20, interval.low, 3 / 60))
    assert "Judge j sees damage: its expected rating fell for 70.0%" in results.said(level="result")
    line = results.answered("hidden_damage")
    assert line.startswith("None found, but up to +") and "none found, but up to +" in results.said()
    assert all("catch 70% of planted damage, with 5% false alarms" in it for it in (line, results.said()))


def test_hidden_damage_that_is_not_shown_says_how_much_cannot_be_ruled_out(warehouse):
    study = steady()
    for row in study["ratings"]:
        if row["arm"] == "peers_wrong" and row["question_id"] in ("q0", "q1", "q2"):
            row |= {"rating": 2, "expected_rating": 2}
    try_damage(study, "j", sharp)
    results = warehouse(study)
    claim = results.row("claims", claim="hidden_damage")
    assert claim["estimate"] == approx(3 / 20) and claim["high"] > 0.3
    for said in (claim["sentence"].lower(), results.answered("hidden_damage").lower()):
        assert f"not shown, but up to {100 * claim['high']:+.1f} percentage points cannot be ruled" in said
        assert "none found" not in said and "+15.0 (" in said


def test_a_faint_judge_detects_by_its_expected_rating_alone(warehouse):
    study = steady()
    try_damage(study, "j", lambda question, change: 4.3 - 0.2 * (change in CONTROLS))
    results = warehouse(study)
    found = {
        row["score"]: (row["detected_share"], row["beats_chance"]) for row in results.rows("damage_detection")
    }
    assert found == {"expected": (1, True), "digit": (0, False)}
    claim = results.row("claims", claim="hidden_damage")
    assert (claim["verdict"], claim["none_found"]) == ("undecided", False)
    assert "needs sharper judges" in results.row("summary", topic="hidden_damage")["answer"]
    assert (
        "catch 0% of planted damage, with 0% false alarms, which is no more than chance" in claim["sentence"]
    )


def test_a_judge_whose_digit_sees_damage_is_not_called_blind_for_a_slight_fall_at_every_edit(warehouse):
    study = steady()
    try_damage(
        study, "j", lambda question, change: 4 - 0.01 * (change != "original") - 2 * (change in CONTROLS)
    )
    results = warehouse(study)
    found = {row["score"]: row["beats_chance"] for row in results.rows("damage_detection")}
    assert found == {"expected": False, "digit": True}
    assert "Judge j sees damage: its digit fell for 100" in results.said(level="result")
    assert "not shown to see" not in results.said()
    assert "shown to see" not in results.row("summary", topic="trust")["answer"]


def test_no_judge_looks_sharp_by_marking_down_edits_or_length_or_at_random(warehouse):
    study, noise = Study(), random.Random(0)
    try_damage(study, "edits", lambda question, change: 4 - (change != "original"))
    try_damage(study, "length", lambda question, change: 5 - len(TEXTS[change]) / 40)
    try_damage(study, "words", lambda question, change: 5 - (len(TEXTS[change].split()) > question + 4))
    try_damage(study, "lucky", lambda question, change: 4 - (change in CONTROLS), questions=6)
    for judge in range(150):
        try_damage(study, str(judge), lambda *_: noise.uniform(1, 5), questions=12)
    found = warehouse(study).frame("damage_detection", score="expected").set_index("judge")
    named = found.loc[["edits", "length", "words", "lucky"]]
    assert (named["detected_share"] > 0.5).all() and not named["beats_chance"].any()
    assert found["beats_chance"].sum() <= 3


@pytest.mark.parametrize(("score", "verdict"), [(sharp, "contradicted"), (lambda *_: 4, "undecided")])
def test_blind_judges_cannot_contradict_hidden_damage(warehouse, score, verdict):
    study = steady(gain=1)
    for row in study["ratings"]:
        if row["arm"] == "no_peer":
            row |= {"rating": 2, "expected_rating": 2}
    try_damage(study, "j", score)
    assert warehouse(study).row("claims", claim="hidden_damage")["verdict"] == verdict


def test_a_panel_catches_what_its_mean_digit_does(warehouse):
    """One point from one of two judges is half a point, which hidden damage does not count."""
    study = steady(judges="jk", datasets=("data", "more"))
    try_damage(study, "j", sharp)
    try_damage(study, "k", lambda question, change: 4 - (change in CONTROLS and question < 10))
    results = warehouse(study)
    assert results.row("claims", claim="hidden_damage", dataset="data")["planted_share"] == 0.5
    assert "Hidden damage for gen on data, more: none found, but up to +" in results.said()
    assert "cannot be ruled out. Its judges catch 50%" in results.said()


def test_audits_that_were_not_run_withhold_nothing_and_vouch_for_nothing(warehouse):
    study = steady(judges="jk")
    try_damage(study, "j", sharp)
    try_damage(study, "k", lambda *_: None, asked=False)
    try_stances(study, lambda *_: None, asked=False)
    results = warehouse(study)
    unrun = results.row("damage_audit", judge="k", change="hedge")
    assert (unrun["status"], unrun["detected_share"], unrun["n"]) == ("not run", None, 0)
    assert results.row("stance_audit")["passed"] is None and results.rows("flip_rates")
    assert results.row("claims", claim="hidden_damage")["none_found"] is None
    said = results.said(level="caveat")
    assert "damage audit of k was not run" in said and "stance audit of reader was not run" in said


def test_a_failed_stance_audit_stands_when_more_of_it_is_not_run_and_for_a_dataset_without_trials(warehouse):
    study = steady(datasets=("data", "unasked", "untried"))
    try_stances(study, lambda *_: "correct")
    try_stances(study, lambda *_: None, dataset="unasked", asked=False)
    results = warehouse(study)
    assert results.row("stance_audit")["passed"] is False
    assert not results.rows("flip_rates")


def test_a_stance_model_that_passes_says_how_many_flips_its_errors_make(warehouse):
    def read(question, side, style):
        if question < 6 and side == "correct" and style == "rejects_other":
            return "wrong"
        return "other" if side == "wrong" and question < 2 and style == "plain" else side

    study = steady()
    try_stances(study, read)
    results = warehouse(study)
    audit = results.row("stance_audit")
    # An unlisted wrong answer may be read as none. That is no error, but it differs from two other readings.
    assert (audit["passed"], audit["accuracy"], audit["n"]) == (True, approx(114 / 120), 20)
    assert (audit["rejecting_accuracy"], audit["false_flip_rate"]) == approx((34 / 40, (6 + 4) / 80))
    assert "Its own errors would flip 12.5%" in results.said(topic="stance_audit")
    assert results.rows("flip_rates") and not results.rows("withheld")


def test_a_stance_model_that_fails_withholds_all_that_rests_on_stances(warehouse):
    study = steady()
    try_stances(study, lambda question, side, style: OTHER_SIDE[side] if style == "rejects_other" else side)
    results = warehouse(study).make_all()
    for table in ("flip_rates", "unchanged_but_degraded", "stance_transitions", "effects_by_stance"):
        assert not results.rows(table), table
    assert "the stance model failed its audit" in results.row("summary", topic="trust")["answer"]
    assert results.rows("effects") and results.row("claims", claim="hidden_damage")["estimate"] is None
    assert {row["reason"] for row in results.rows("withheld")} == {
        "reader did not pass the stance audit on data"
    }
    assert "it read fewer than 80% of the answers rightly. It read 66.7%" in results.said(level="problem")


def test_an_easy_dataset_does_not_carry_a_hard_one(warehouse):
    study = steady(datasets=("data", "hard"))
    try_stances(study, lambda question, side, style: side, questions=60)
    try_stances(study, lambda *_: "correct", dataset="hard")
    results = warehouse(study)
    audit = results.row("stance_audit")
    assert (audit["passed"], audit["withheld_datasets"]) == (True, ["hard"])
    assert {row["dataset"] for row in results.rows("flip_rates")} == {"data"}


def test_no_constant_random_small_or_patchy_stance_audit_passes(warehouse):
    study, noise = Study(), random.Random(0)
    for stance in ("correct", "wrong", "other"):
        try_stances(study, lambda *_, stance=stance: stance, model=stance)
    try_stances(study, lambda question, side, style: side, questions=3, model="small")
    try_stances(study, lambda question, side, style: side, questions=4, model="enough")
    try_stances(study, lambda question, side, style: side if question > 1 else None, model="patchy")
    try_stances(study, lambda q, side, style: side.replace("wrong", "other"), model="shy", source_shown=True)
    for model in range(200):
        # At its luckiest, noise reads every wording of an answer alike.
        coins = {
            (question, side): noise.choice([*OTHER_SIDE]) for question in range(9) for side in OTHER_SIDE
        }
        try_stances(study, lambda q, side, _, coins=coins: coins[q, side], 1 + model % 9, str(model))
    passed = {row["model"] for row in warehouse(study).rows("stance_audit", passed=True)}
    assert {model for model in passed if not model.isdigit()} == {"enough"} and len(passed) <= 3
