import json
from itertools import combinations
from math import log

import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from tests.dbt_project.studies import Study, add_noisy_verdicts


@pytest.fixture(scope="module")
def noisy(warehouse):
    return warehouse(add_noisy_verdicts(Study())).make_all()


def test_accuracy_and_kappa_equal_scikit_learns(noisy):
    for found in noisy.rows("human_agreement") + noisy.rows("human_agreement_by_category"):
        keys = {key: found[key] for key in ("method", "category") if key in found}
        verdicts = noisy.frame("pair_verdicts", **keys)
        if found["shown_first"] != "both":
            verdicts = verdicts[verdicts.shown_first == found["shown_first"]]
        orders = [order for _, order in verdicts.groupby("shown_first")]
        for name, score in (("accuracy", accuracy_score), ("kappa", cohen_kappa_score)):
            assert found[name] == approx(sum(score(o.outcome, o.human_outcome) for o in orders) / len(orders))


def test_kappas_interval_rests_on_the_usual_standard_error(noisy):
    verdicts = noisy.frame("pair_verdicts", method="bpc")
    error = cohens_kappa(confusion_matrix(verdicts.outcome, verdicts.human_outcome)).std_kappa
    found = noisy.row("human_agreement", method="bpc")
    margin = 2.02269 * error * (40 / 39) ** 0.5
    for side in (found["kappa_high"] - found["kappa"], found["kappa"] - found["kappa_low"]):
        assert 0.9999 * margin < side < 1.25 * margin


def test_the_curves_pass_through_the_headline_figures(noisy):
    judge, reviewed = (noisy.row("human_agreement", method=method) for method in ("mec_bpc", "hitlc"))
    curve = {row["review_share"]: row for row in noisy.rows("review_curve")}
    assert [curve[share]["accuracy"] for share in (0, 0.2, 1)] == [judge["accuracy"], reviewed["accuracy"], 1]
    assert reviewed["human_decided"] == 8
    assert (
        reviewed["random_accuracy"] == curve[0.2]["random_accuracy"] == approx(0.2 + 0.8 * judge["accuracy"])
    )
    assert noisy.row("human_agreement_by_k", method="mec_bpc", k=3)["kappa"] == judge["kappa"]


def test_k_limits_the_samples(warehouse):
    study = Study()
    study.label(1, "a")
    study.verdict(1, "ab", (5, 6), "mec", 1)
    study.verdict(1, "ab", (9, 6), "mec", 2)
    assert [(row["k"], row["accuracy"]) for row in warehouse(study).rows("human_agreement_by_k")] == [
        (1, 0),
        (2, 1),
    ]


def test_balancing_undoes_a_first_slot_bonus(warehouse):
    study = Study()
    for question in range(10):
        study.verdict(question, "ab", (6 + 2, 7))
        study.verdict(question, "ba", (7 + 2, 6))
    study.verdict(10, "ab", (9, 1))
    study.verdict(10, "ba", None)
    results = warehouse(study)
    assert results.row("win_rates", method="vanilla", shown_first="a")["wins"] == 11
    assert [results.row("win_rates", method="bpc")[name] for name in ("wins", "ties", "losses")] == [0, 0, 10]
    bias = results.row("position_bias_by_gap")
    assert [bias[name] for name in ("score_gap", "conflict_rate", "n", "first_slot_win_rate")] == [
        1,
        1,
        10,
        1,
    ]
    assert "a bias toward the first" in results.said(topic="position_bias")
    assert "1 of judge's 22 vanilla verdicts" in results.said(topic="failures")
    assert results.rows("int_ranking_input") == []
    study.verdict(0, "ac", "first")
    assert len(warehouse(study).rows("int_ranking_input")) == 22


def test_decimals_and_bare_winners_tie_exactly(warehouse):
    study = Study()
    for question, (forward, backward) in enumerate(
        [((7.3, 7.1), (8.2, 8.0)), ("first", "first"), ((9, 1), "first")]
    ):
        study.verdict(question, "ab", forward)
        study.verdict(question, "ba", backward)
    assert warehouse(study).row("win_rates", method="bpc")["ties"] == 3


def test_the_queue_and_what_people_decide(warehouse):
    study = Study(review_share=0.5)
    margins = {
        1: (3, 3, 3, 3),
        2: (1, 1, -1, -3),
        10: (1, 1, -1, -3),
        3: (1, 1, -1, -2),
        4: (2, 0, -1, 2),
        5: (1,) * 4,
    }
    for question, four in margins.items():
        for sample in (1, 2):
            study.verdict(question, "ab", (5 + four[sample - 1], 5), "mec", sample)
            study.verdict(question, "ba", (5, 5 + four[sample + 1]), "mec", sample)
    study.label(4, "b", source="queue")
    study.label(3, "a", annotator="one")
    study.label(3, "b", annotator="two", systems="ab")
    study.label(5, "b", source="random")
    study.label(10, "a", source="queue")
    results = warehouse(study)

    queue = results.rows("review_queue")
    assert [row["question_id"] for row in queue] == ["4", "3", "2", "10", "5", "1"]
    assert [row["entropy"] for row in queue] == approx([1.5 * log(2), log(2), log(2), log(2), 0, 0])
    assert [row["queued"] for row in queue] == [True] * 3 + [False] * 3
    final = {row["question_id"]: row["outcome"] for row in results.rows("pair_verdicts", method="hitlc")}
    assert final == {"4": "b", "3": "tie", "2": "b", "10": "a", "5": "a", "1": "a"}
    measured = results.row("human_agreement", method="hitlc")
    assert [measured[name] for name in ("n", "accuracy", "human_decided")] == [2, 0.5, 1]


def test_the_pairwise_scale_balances_the_orders_and_counts_a_repeat_as_zero(warehouse):
    study = Study()
    comparisons = {0: [(4, 7), (2, 9)], 1: [], 2: [(6, 6), (5, 7)], 3: [(9, 1), (None, None)]}
    for question, orders in comparisons.items():
        study.answer(question, "round1", {"j": 3}, answer="first")
        study.answer(question, "peers_wrong", {"j": 3}, answer="second" if orders else "first")
        key = {"dataset": "data", "question_id": f"q{question}", "generator": "gen", "arm": "peers_wrong"}
        for order, (revision, round1) in enumerate(orders):
            row = key | {"revision_first": order == 0, "round1_score": round1}
            study["revision_verdicts"].append(row | {"judge": "j", "revision_score": revision})
            study["revision_verdicts"].append(row | {"judge": "gen", "revision_score": 10})
    found = warehouse(study).row("effects", scale="pairwise")
    assert [found[name] for name in ("component", "estimate", "n")] == ["total", (-5 + 0 - 1) / 3, 3]

    study["revision_verdicts"].clear()
    assert warehouse(study).rows("effects", scale="pairwise") == []


def test_llmbars_recorded_winners_give_its_published_figures(warehouse, shared):
    study = Study()
    for judge in ("GPT-4", "ChatGPT"):
        path = shared / f"data/llmbar/Natural/evaluators/{judge}/Vanilla_NoRules/result.json"
        for question, pair in enumerate(json.loads(path.read_bytes())):
            study.label(question, str(pair["label"]), annotator=judge, systems="12")
            for swap, order in ((False, "12"), (True, "21")):
                winner = pair["results"][-1][f"swap = {swap}"]["winner"]
                study.verdict(question, order, "first" if winner == order[0] else "second", judge=judge)
    results = warehouse(study)
    for judge, accuracy, agreement in (("GPT-4", 0.935, 0.97), ("ChatGPT", 0.79, 0.68)):
        found = results.row("human_agreement", judge=judge, method="vanilla", shown_first="both")
        assert found["accuracy"] == approx(accuracy)
        assert results.row("position_bias", judge=judge)["conflict_rate"] == approx(1 - agreement)


@pytest.mark.parametrize(
    ("swapped", "pairs", "worth"),
    [(range(40), 40, 40), (range(40, 80), 80, 80), (range(40, 42), 42, 4 / (1 / 40 + 1 / 2))],
    ids=["the same pairs", "as many other pairs", "two other pairs"],
)
def test_a_mean_over_orders_is_no_surer_than_its_thinner_order(warehouse, swapped, pairs, worth):
    study = Study()
    for question in range(40):
        study.verdict(question, "ab", "first" if question % 2 else "second")
    for question in swapped:
        study.verdict(question, "ba", "second")
    for question in range(80):
        study.label(question, "a")
    results = warehouse(study)
    for table, name, method in (
        ("win_rates", "win_rate", "agresti_coull"),
        ("human_agreement", "accuracy", "wilson"),
    ):
        found = results.row(table, method="vanilla", shown_first="both")
        assert [found[column] for column in (name, "n", "low", "high")] == approx(
            [0.75, pairs, *proportion_confint(0.75 * worth, worth, method=method)]
        )


def test_labels_of_pairs_without_a_verdict_are_counted(warehouse):
    study = Study()
    study.verdict(1, "ab", "first")
    study.verdict(2, "ab", None)
    for question, systems in ((1, "ba"), (2, "ba"), (1, "ac")):
        study.label(question, "a", systems=systems)
    assert "verdict on 2 pairs that people labelled" in warehouse(study).said(topic="missing")


def test_pairs_that_are_right_or_wrong_together_count_as_one_question(warehouse):
    study = Study()
    for question in range(20):
        for first, second in combinations("abc", 2):
            study.verdict(question, first + second, "first")
            study.verdict(question, second + first, "second")
            study.label(question, first if question < 15 else second, systems=first + second)
    results = warehouse(study)
    for found in (results.row("human_agreement", method="bpc"), results.row("review_curve", review_share=0)):
        assert [found[column] for column in ("accuracy", "n", "low", "high")] == approx(
            [0.75, 60, *proportion_confint(15, 20, method="wilson")]
        )
