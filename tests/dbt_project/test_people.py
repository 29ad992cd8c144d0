"""Estimates by people's labels, against ppi-python, scikit-learn and hand calculations."""

import hashlib
import random

import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from pytest import approx
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from benchmarks.people import measure
from tests.dbt_project.studies import OWN_DESIGN, Study

WINNERS = {1: "first", 0: "second", 0.5: "tie"}
NET = {"context": "wrong", "component": "net"}


def judged_pairs(labelled=80, questions=400):
    """People give system a about 70%, and the judge misses a fifth of those wins."""
    chance, study = np.random.default_rng(0), Study()
    people = 1.0 * (chance.random(questions) < 0.7)
    judge = people * (chance.random(questions) < 0.8)
    for question in range(questions):
        study.verdict(question, "ab", WINNERS[judge[question]])
        if question < labelled:
            study.label(question, "a" if people[question] else "b")
    return study, (people[:labelled], judge[:labelled], judge[labelled:])


def test_a_win_rate_agrees_with_ppi_python_whatever_the_queue_says(warehouse):
    study, sample = judged_pairs()
    for question in range(60, 200):
        study.label(question, "b", source="queue")
    results = warehouse(study)
    row = results.row("people_win_rates")
    lam = row["judge_weight"] * 320 / 400
    assert row["win_rate"] == approx(ppi_mean_pointestimate(*sample, lam=lam).item())
    low, high = (end.item() for end in ppi_mean_ci(*sample, alpha=0.05))
    assert row["win_rate"] == approx((low + high) / 2, abs=0.005)
    assert row["se"] == approx((high - low) / 2 / 1.96, rel=0.03)
    assert (row["low"], row["high"]) == approx((low, high), abs=0.02)
    assert (row["n"], row["unlabelled"], row["more_labels"]) == (80, 320, 0)
    assert row["width_with_all_labelled"] < row["high"] - row["low"] < row["width_from_labels_alone"]
    assert results.row("win_rates", method="people")["low"] == row["low"]
    assert "random sample" in results.said(topic="people_win_rates", level="caveat")
    assert f"was {row['win_rate']:.1%}" in results.said(topic="people_win_rates")
    assert "vanilla win rate" in results.said(topic="win_rates")


@pytest.mark.parametrize("labelled, rows", [(9, 0), (10, 1)])
def test_too_few_labels_give_no_row_and_a_flawless_few_no_narrow_one(warehouse, labelled, rows):
    study = Study()
    for question in range(200):
        study.verdict(question, "ab", "first" if question else None)
    for question in range(labelled):
        study.label(question, "a")
    found = warehouse(study).rows("people_win_rates")
    assert len(found) == rows
    # Clopper and Pearson's lower end for 10 of 10 is 0.69.
    assert all(row["win_rate"] == 1 and 0.6 < row["low"] < 0.75 for row in found)


def rate(study, question, arm, text, rating, **columns):
    study["human_ratings"].append(
        {"dataset": "data", "question_id": f"q{question}", "generator": "gen", "arm": arm, "sample": None}
        | {"answer_md5": hashlib.md5(text.encode()).hexdigest(), "rating": rating}
        | {"annotator": "one", "source": "random", "drawn_for": None}
        | columns
    )


def revisions(design="", arms=("peers_wrong",)):
    """Of 40 answers, the first 20 change under peers. The judge gives everything a 3."""
    study = Study(design)
    for question in range(40):
        for arm in ("round1", "no_peer", *arms):
            study.answer(question, arm, {"j": 3}, answer="new" if arm in arms and question < 20 else "old")
    return study


def test_a_text_shares_its_rating_and_unchanged_answers_count_as_zero(warehouse):
    study = revisions(OWN_DESIGN, ("peers_wrong", "dose_2"))
    for question in range(12):
        rate(study, question, "round1", "old", 5)
        rate(study, question + 8, "peers_wrong", "new", 1 + question % 2)
        rate(study, question + 20, "round1", "old", 1)
    rate(study, 0, "peers_wrong", "an earlier text", 5)
    results = warehouse(study)
    row = results.row("effects", scale="people", **NET)
    assert (row["estimate"], row["n"], row["n_changed"]) == (approx(20 / 40 * (1.5 - 5)), 20, 20)
    assert row["direction"] == "negative" and results.row("effects", scale="rating", **NET)["estimate"] == 0
    assert results.rows("effects", scale="people", component="reanswer") == []
    assert {row["measure"] for row in results.rows("dose_response")} == {"rating"}
    assert {row["scales"] for row in results.rows("scale_agreement")} == {1}
    said = results.said(topic="people_effects")
    assert "peers_wrong against no_peer, was -1.75" in said and "the text of 1 rating" in said
    assert "people scale" not in results.said(topic="effects") + results.said(topic="claims")


@pytest.mark.parametrize(
    "how, components",
    [
        ({"source": "file"}, ["total"]),
        ({"drawn_for": "peers_wrong minus round1"}, ["total"]),
        ({"drawn_for": "peers_wrong minus no_peer"}, []),
    ],
)
def test_a_rating_of_one_answer_counts_only_where_it_was_drawn(warehouse, how, components):
    study = revisions()
    for question in range(10):
        rate(study, question, "round1", "old", 4, sample=1, **how)
        rate(study, question, "peers_wrong", "new", 2, sample=1, **how)
    assert [row["component"] for row in warehouse(study).rows("people_effects")] == components


def test_an_effect_agrees_with_ppi_python_and_allows_for_a_lost_answer(warehouse):
    chance, study = np.random.default_rng(1), Study()
    people = chance.integers(2, 6, (2, 200)) - [[0], [1]]
    judge = np.clip(0.8 * people + chance.normal(0.7, 0.6, people.shape), 1, 5)
    for side, arm in enumerate(("no_peer", "peers_wrong")):
        for question in range(200):
            study.answer(question, arm, {"j": judge[side, question]}, answer=arm)
            if question < 50:
                rate(study, question, arm, arm, int(people[side, question]))
    study.answer(200, "no_peer", {"j": 3}, answer="alone")
    study.answer(200, "peers_wrong", {}, failed=True)
    row = warehouse(study).row("people_effects", **NET)
    sample = (people[1] - people[0])[:50], *np.split(judge[1] - judge[0], [50])
    assert row["estimate"] == approx(ppi_mean_pointestimate(*sample, lam=row["judge_weight"] * 0.75).item())
    low, high = (end.item() for end in ppi_mean_ci(*sample, alpha=0.05))
    assert row["se"] == approx((high - low) / 2 / 1.96, rel=0.05)
    assert row["worst_high"] == approx((200 * row["high"] + 4) / 201)


def test_judge_accuracy_equals_scikit_learn(warehouse):
    chance, study = random.Random(0), Study()
    people = [chance.choice([1, 5]) for _ in range(60)]
    scores = [round(min(5, max(1, chance.gauss(2 + level / 3, 1))), 1) for level in people]
    for question, (level, score) in enumerate(zip(people, scores, strict=True)):
        study.answer(question, "round1", {"j": score}, answer="text")
        rate(study, question, "round1", "text", level)
    rate(study, 0, "round1", "text", people[0], source="file", sample=1)
    rate(study, 1, "round1", "an earlier text", 3)
    found = {row["measure"]: row for row in warehouse(study).rows("judge_accuracy")}
    digits = [round(score) for score in scores]
    assert {measure: row["estimate"] for measure, row in found.items()} == approx(
        {
            "auc": roc_auc_score(people, scores),
            "kappa": cohen_kappa_score(people, digits, labels=range(1, 6), weights="quadratic"),
            "agreement": np.mean(np.equal(people, digits)),
        }
    )
    assert all(row["n"] == 60 and row["low"] < row["estimate"] < row["high"] for row in found.values())
    # DeLong's variance, from each answer's share of the other kind that it is ordered against.
    good, bad = (np.array(scores)[np.equal(people, level)] for level in (5, 1))
    wins = (np.sign(good[:, None] - bad) + 1) / 2
    se = np.sqrt(wins.mean(1).var(ddof=1) / len(good) + wins.mean(0).var(ddof=1) / len(bad))
    assert found["auc"]["high"] - found["auc"]["low"] == approx(4 * se, rel=0.15)


@pytest.mark.parametrize("name", ["win rate 72%, judge says 26%", "effect, sharp judge, single texts"])
def test_intervals_cover_with_a_biased_judge(name):
    covered, width, _ = measure(name, 60, replicates=200)
    assert 0.92 <= covered <= 0.99 and width < 1
