"""Any legitimate study, however small or full of holes, passes the data tests and keeps the identities."""

import random
from itertools import product

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.dbt_project.studies import ANSWER_ARMS, Study, add_noisy_verdicts

seeds = st.integers(0, 2**32)


def few(examples):
    return settings(
        max_examples=examples, phases=[Phase.generate], suppress_health_check=[HealthCheck.too_slow]
    )


def ragged_study(seed):
    noise = random.Random(seed)
    arms = [arm for arm in ANSWER_ARMS if noise.random() < 0.85]
    holes = noise.choice([0, 0.03, 0.2])
    judges = noise.sample(["gen", "j", "k"], noise.randint(1, 3))
    study = Study()

    def ratings():
        rated = [judge for judge in judges if noise.random() >= holes]
        return {judge: None if noise.random() < holes else noise.uniform(1, 5) for judge in rated}

    for question, generator, arm in product(range(noise.choice([1, 2, 9])), ("gen", "other"), arms):
        if noise.random() < holes:
            study.answer(question, arm, {}, generator, failed=True)
            continue
        text, stance = (
            noise.choice(["x", "y {} %s'", None]),
            noise.choice(["correct", "wrong", "other", None]),
        )
        study.answer(question, arm, ratings(), generator, informed=ratings(), answer=text, stance=stance)
    if noise.random() < 0.7:
        for judge in judges:
            study.anchors(judge, [(noise.choice([5] * 9 + [1, None]), 2) for _ in range(12)])
    add_noisy_verdicts(study, noise.random(), noise.choice([1, 2, 8]), noise.choice(["ab", "abc"]))
    for verdict in study["verdicts"]:
        if noise.random() < holes:
            verdict |= {"winner": None, "first_score": None, "second_score": None}
    return study


@few(8)
@given(seeds)
def test_the_data_tests_pass_and_every_sentence_is_whole(warehouse, seed):
    results = warehouse(ragged_study(seed)).make_all()
    for row in results.rows("findings") + results.rows("claims"):
        assert row["sentence"].endswith(".")
        assert " nan" not in row["sentence"]


@few(6)
@given(seeds)
def test_mirroring_the_ratings_negates_every_effect(warehouse, seed):
    study = ragged_study(seed)
    before = warehouse(study).frame("effects")
    for row in study["ratings"]:
        if row.get("expected_rating"):
            row["expected_rating"] = 6 - row["expected_rating"]
    after = warehouse(study).frame("effects")
    assert len(before) == len(after)
    if len(before):
        assert list(after.estimate) == approx(list(-before.estimate), abs=1e-9)
        assert list(after.low.astype(float)) == approx(
            list(-before.high.astype(float)), abs=1e-8, nan_ok=True
        )


@few(6)
@given(seeds, st.integers(-1, 2))
def test_renaming_the_systems_swaps_wins_and_losses_and_nothing_else(warehouse, seed, bonus):
    before, after = (
        warehouse(add_noisy_verdicts(Study(), seed, 12, systems, bonus)) for systems in ("ab", "ba")
    )
    for method in ("vanilla", "mec", "bpc", "mec_bpc", "hitlc"):
        one, other = (side.row("win_rates", method=method, shown_first="both") for side in (before, after))
        assert (one["wins"], one["ties"], one["losses"]) == (other["losses"], other["ties"], other["wins"])
        assert one["wins"] + one["ties"] + one["losses"] == 12
    assert before.rows("position_bias") == after.rows("position_bias")
    assert before.rows("review_queue") == after.rows("review_queue")
