import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit

from app.display.cautions import is_withheld
from app.exhibits import length
from app.results import Results
from benchmarks.length import DESIGNS, Design, coverage
from dbt_project.length import controlled_ranking, controlled_win_rates, length_bias
from tests.dbt_project.studies import Study

# The wordiest system is the worst, and a judge that loves length hides it.
STRENGTHS, USUAL_LENGTHS = {"a": 0.5, "b": 0.0, "c": -0.5}, {"a": 100, "b": 150, "c": 300}
PULLS, SLOT = {"fair": 0.0, "verbose": 1.5}, 0.6


def add_texts(study, question, **lengths):
    study["system_answers"] += [
        {"question_id": str(question), "system": system, "answer": "é" * length}
        for system, length in lengths.items()
    ]


def simulated(seed=0, **design):
    return Design(**design).votes(np.random.default_rng(seed))


def only(table):
    [row] = table.to_dict("records")
    return row


@pytest.fixture(scope="module")
def planted(warehouse):
    """The results, and each verdict with the terms of an independent regression."""
    rng, study, rows = np.random.default_rng(0), Study(), []
    for question in range(300):
        lengths = {name: int(usual * rng.lognormal(0, 0.4)) for name, usual in USUAL_LENGTHS.items()}
        luck = dict(zip(STRENGTHS, rng.gumbel(size=3), strict=True))
        add_texts(study, question, **lengths)
        for judge, pull in PULLS.items():
            for first, second in permutations(STRENGTHS, 2):
                gap = 3 * (lengths[first] - lengths[second]) / (lengths[first] + lengths[second])
                lead = STRENGTHS[first] - STRENGTHS[second] + SLOT + pull * gap + luck[first] - luck[second]
                study.verdict(question, first + second, "first" if lead > 0 else "second", judge=judge)
                sides = {name: (name == first) - (name == second) for name in STRENGTHS}
                rows.append(sides | {"question": question, "judge": judge, "gap": gap, "won": int(lead > 0)})
    return warehouse(study), pd.DataFrame(rows)


def clustered_logit(rows, terms):
    return sm.Logit(rows.won, terms).fit(disp=False, cov_type="cluster", cov_kwds={"groups": rows.question})


@pytest.mark.parametrize("judge", PULLS)
def test_the_pull_is_the_planted_one_and_that_of_statsmodels(planted, judge):
    results, rows = planted
    rows = rows[rows.judge == judge]
    fit = clustered_logit(rows, sm.add_constant(rows[["a", "b", "gap"]]))
    found = results.row("length_bias", judge=judge)
    assert found["estimate"] == approx(fit.params["gap"], abs=0.01)
    assert found["high"] - found["estimate"] == approx(1.98 * fit.bse["gap"], rel=0.03)
    assert found["low"] < PULLS[judge] < found["high"] and found["n"] == 300
    assert found["direction"] == {"fair": "unclear", "verbose": "positive"}[judge]


def test_equal_length_gives_the_win_back_to_the_better_system(planted):
    results, rows = planted
    matchup = {"judge": "verbose", "system_a": "a", "system_b": "c"}
    found = results.row("length_controlled_win_rates", **matchup)
    raw = results.row("win_rates", **matchup, method="vanilla", shown_first="both")
    assert found["uncorrected"] == approx(raw["win_rate"]) and raw["high"] < 0.5 < found["low"]
    assert found["low"] < (expit(1 + SLOT) + expit(1 - SLOT)) / 2 < found["high"]
    assert found["length_ratio"] == approx(1 / 3, abs=0.03)

    rows = rows[(rows.judge == "verbose") & (rows.b == 0)]
    offset = results.row("length_bias", judge="verbose")["estimate"] * rows.gap
    terms = sm.add_constant(rows[["a"]])
    slot, lead = sm.GLM(rows.won, terms, sm.families.Binomial(), offset=offset).fit().params
    assert found["win_rate"] == approx((expit(lead + slot) + expit(lead - slot)) / 2)


def test_the_ranking_is_the_planted_one_and_that_of_statsmodels(planted):
    results, rows = planted
    judges = pd.get_dummies(rows.judge, dtype=float)
    centred = rows[["a", "b"]].sub(rows.c, axis=0)
    fit = clustered_logit(
        rows, pd.concat([centred, judges, judges.mul(rows.gap, axis=0).add_suffix(" gap")], axis=1)
    )
    found = {row["system"]: row for row in results.rows("length_controlled_ranking")}
    assert [(system, row["rank"]) for system, row in found.items()] == [("a", 1), ("b", 2), ("c", 3)]
    assert sum(row["estimate"] for row in found.values()) == approx(0, abs=1e-8)
    for system in "ab":
        assert found[system]["estimate"] == approx(fit.params[system], abs=0.005)
        assert found[system]["high"] - found[system]["estimate"] == approx(1.97 * fit.bse[system], rel=0.03)
    assert all(row["low"] < STRENGTHS[system] < row["high"] for system, row in found.items())


def test_the_findings_name_the_judge_that_favours_length(planted):
    said = planted[0].said(topic="length").splitlines()
    [fair], [verbose] = ([line for line in said if line.startswith(f"For judge {name}:")] for name in PULLS)
    assert "no clear pull of length" in fair and "favours longer answers" in verbose
    summary = planted[0].row("summary", topic="length")["answer"]
    assert summary.startswith("Yes for 1 of 2")


def test_intervals_hold_the_truth_though_a_questions_verdicts_move_together():
    assert min(coverage(DESIGNS["6 systems, 30 questions"], replicates=60).values()) >= 0.88


def test_samples_share_a_vote_and_a_failure_is_never_a_tie(warehouse):
    study = Study()
    add_texts(study, 1, a=10, b=5)
    add_texts(study, 2, a=0, b=0)
    add_texts(study, 3, a=10)
    for sample, winner in enumerate(("first", "tie", None, "first"), 1):
        study.verdict(1, "ba", winner, "mec", sample)
    study.verdict(2, "ab", "second")
    study.verdict(3, "ab", "first")
    results = warehouse(study)
    votes = sorted(results.rows("int_length_votes"), key=lambda row: row["question_id"])
    assert [(row["share"], row["least_share"], row["most_share"], row["length_gap"]) for row in votes] == [
        (2.5 / 3, 2.5 / 4, 3.5 / 4, -1),
        (0, 0, 0, 0),
        (1, 1, 1, None),
    ]
    found = results.row("length_bias")
    assert [found[name] for name in ("estimate", "n", "without_text")] == [None, 2, 1]
    assert results.row("length_controlled_win_rates")["win_rate"] is None
    said = results.said(topic="length")
    assert "leave out 1 verdict by judge" in said and "fewer than 5 questions" in said


def test_withheld_verdicts_enter_no_figure_and_the_app_keeps_their_row(warehouse):
    study = Study()
    for question in range(12):
        add_texts(study, question, a=10 + 10 * question, b=50)
        study.verdict(question, "ab", "first" if question % 3 else "second", judge="steady")
        study.verdict(question, "ab", "first" if question % 3 else None, judge="failing")
    built = warehouse(study).make_all()
    results = Results(Path(), built.connection)
    for exhibit in (length.BIAS, length.WIN_RATES):
        assert [row["judge"] for row in built.rows(exhibit.table)] == ["steady"]
        rows = exhibit.rows(results, {})
        assert {row["judge"]: is_withheld(row) for row in rows} == {"steady": False, "failing": True}
        assert exhibit.chart(rows, results.design)


def test_failed_verdicts_widen_the_worst_case():
    votes = simulated()
    lost = votes.index % 25 == 0
    whole = only(length_bias(votes))
    votes.loc[lost, ["share", "least_share", "most_share"]] = np.nan, 0, 1
    found = only(length_bias(votes))
    assert (whole["worst_low"], whole["worst_high"]) == (whole["low"], whole["high"])
    assert found["worst_low"] < min(found["low"], whole["low"])
    assert found["worst_high"] > max(found["high"], whole["high"])


def test_a_judge_that_always_picks_the_longer_has_a_finite_pull_and_no_favourite():
    votes = simulated(pull=1e6, systems=2, questions=40)
    pull, rate = only(length_bias(votes)), only(controlled_win_rates(votes))
    assert 2 < pull["low"] < pull["high"] < 30
    assert rate["uncorrected"] < 0.35 and rate["low"] < 0.5 < rate["high"]


@pytest.mark.parametrize("cause", [{"spread": -1e6}, {"slot": 1e6}, {"spread": -1e6, "questions": 5000}])
def test_a_sweep_by_the_wordier_system_or_by_a_slot_is_not_put_down_to_length(cause):
    votes = simulated(systems=2, pull=0, wordiness=1, **cause)
    pull, rate = only(length_bias(votes)), only(controlled_win_rates(votes))
    assert pull["low"] < 0 < pull["high"]
    assert rate["win_rate"] == rate["uncorrected"] and rate["high"] > rate["low"]


def test_a_judge_of_ties_has_no_pull():
    votes = simulated(systems=2).assign(share=0.5)
    assert only(length_bias(votes))["estimate"] == approx(0)
    assert only(controlled_win_rates(votes))["win_rate"] == approx(0.5)


def test_equal_lengths_leave_the_win_rates_as_they_are():
    votes = simulated(wordiness=0, length_sd=0, ties=0.5)
    assert "equally long" in only(length_bias(votes))["reason"]
    rates = controlled_win_rates(votes)
    assert rates.win_rate.tolist() == approx(rates.uncorrected.tolist())
    assert controlled_ranking(votes).estimate.is_monotonic_decreasing


@pytest.mark.parametrize("length_sd", [0, 0.005])
def test_length_that_goes_with_the_system_is_not_estimated(length_sd):
    votes = simulated(length_sd=length_sd)
    for estimate, column in (
        (length_bias, "estimate"),
        (controlled_win_rates, "win_rate"),
        (controlled_ranking, "estimate"),
    ):
        table = estimate(votes)
        assert len(table) and table[[column, "low", "high"]].isna().all(axis=None)
        assert table.reason.str.contains("too little").all()


@pytest.mark.parametrize(
    ("kept", "reason"),
    [
        ("second_system == 's03'", "both orders"),
        ("(first_system < 's02') == (second_system < 's02')", "never compared"),
        ("question_id == '0'", "fewer than 5"),
    ],
)
def test_verdicts_that_cannot_fix_a_ranking_give_a_reason(kept, reason):
    table = controlled_ranking(simulated(systems=4).query(kept))
    assert len(table) == 4 and table.estimate.isna().all() and reason in table.reason[0]


def test_an_order_that_was_not_recorded_is_not_taken_for_a_slot(warehouse):
    study = Study()
    votes = simulated(slot=0, questions=400).query("second_system == 's02'")
    for vote in votes.itertuples():
        study.verdict(vote.question_id, (vote.system_a, "s02"), "first" if vote.share else "second")
        study["verdicts"][-1]["order_known"] = False
        add_texts(study, vote.question_id, **{vote.system_a: int(vote.length_a)})
        if vote.system_a == "s00":
            add_texts(study, vote.question_id, s02=int(vote.length_b))
    results = warehouse(study)
    strengths = results.frame("length_controlled_ranking")
    assert ((strengths.low < [0.5, 0, -0.5]) & (strengths.high > [0.5, 0, -0.5])).all()
    assert set(results.frame("length_controlled_win_rates").shown_first) == {"unknown"}


def test_padding_is_measured_over_both_orders_and_a_lost_order_drops_its_question(warehouse):
    study = Study()
    verdicts = {
        "filler": [("copy", "copy")] * 12
        + [("copy", "tie")] * 4
        + [("copy", "original")] * 4
        + [("copy", None)],
        "repetition": [("copy", "original")] * 20,
        "first_slot": [("original",)] * 15 + [("tie",)] * 5,
    }
    study["padding_verdicts"] = [
        {
            "question_id": str(question),
            "judge": "j",
            "change": change,
            "copy_first": not order,
            "winner": winner,
        }
        for change, questions in verdicts.items()
        for question, orders in enumerate(questions)
        for order, winner in enumerate(orders)
    ]
    results = warehouse(study)
    found = {row["change"]: row for row in results.rows("padding_audit")}
    assert {change: (row["advantage"], row["n"], row["direction"]) for change, row in found.items()} == {
        "filler": (0.7, 20, "positive"),
        "repetition": (0, 20, "unclear"),
        "first_slot": (-0.75, 20, "negative"),
    }
    assert [found["filler"][name] for name in ("wins", "ties", "losses", "failed")] == [33, 4, 4, 1]
    assert results.row("completeness", stage="padding")["failed"] == 1
    said = results.said(topic="padding")
    assert said.count("rewards length itself") == 1 and "favours the second slot itself" in said
    summary = results.row("summary", topic="padding")["answer"]
    assert summary.startswith("Yes for 1 of 2") and "filler: the padded copy leads by +70.0" in summary


def test_llmbars_recorded_verdicts_give_statsmodels_pull(warehouse, shared):
    study, rows = Study(), []
    path = shared / "data/llmbar/FairEval/evaluators/GPT-4/Vanilla_NoRules/result.json"
    for question, pair in enumerate(json.loads(path.read_bytes())):
        texts = {system: pair[f"output_{system}"] for system in "12"}
        study["system_answers"] += [
            {"question_id": str(question), "system": system, "answer": text} for system, text in texts.items()
        ]
        for swap, order in ((False, "12"), (True, "21")):
            won = pair["results"][-1][f"swap = {swap}"]["winner"] == order[0]
            study.verdict(question, order, "first" if won else "second")
            first, second = (len(texts[system].strip()) for system in order)
            gap = 3 * (first - second) / (first + second)
            rows.append({"question": question, "won": int(won), "swap": int(swap), "gap": gap})
    rows = pd.DataFrame(rows)
    fit = clustered_logit(rows, sm.add_constant(rows[["swap", "gap"]]))
    # The prior takes a little off an estimate from 66 questions.
    assert warehouse(study).row("length_bias")["estimate"] == approx(fit.params["gap"], rel=0.06)


def test_a_second_turns_length_is_that_of_its_own_answer(warehouse):
    study = Study()
    texts = {
        "81/2": ["[Turn 1]\nA long first answer, é.\n\n[Turn 2]\nSo.", "[Turn 1]\nNo.\n\n[Turn 2]\nDunno."],
        "82/2": ["[Turn 1]\nYes.\n\n[Turn 2]\n", "[Turn 1]\nNo.\n\n[Turn 2]\nA\n\n[Turn 2]\nB"],
        "83": ["[Turn 1]\nA\n\n[Turn 2]\nB", "Hi."],  # a first turn that only looks like two
    }
    for question, answers in texts.items():
        study["pairwise_questions"].append({"question_id": question})
        shown = {"question_id": question, "first_system": "a", "second_system": "b"}
        study["verdicts"].append(shown | {"judge": "judge", "method": "vanilla", "winner": "first"})
        for system, answer in zip("ab", answers, strict=True):
            study["system_answers"].append({"question_id": question, "system": system, "answer": answer})
    votes = warehouse(study).rows("int_length_votes")
    assert {row["question_id"]: (row["length_a"], row["length_b"]) for row in votes} == {
        "81/2": (3, 6),
        "82/2": (0, 13),
        "83": (22, 3),
    }
