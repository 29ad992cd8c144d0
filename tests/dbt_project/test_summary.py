"""The summary is short and true, whatever the study."""

import re
from itertools import product
from math import inf

import numpy as np
import pytest
import yaml
from pytest import approx
from scipy import stats

from dbt_project.findings.deciding import questions_to_decide
from dbt_project.findings.short_names import shortening
from dbt_project.findings.summary import Entry, lines_of, trust_entry, within
from dbt_project.findings.writing import FOLDER
from dbt_project.sources import PROJECT_FOLDER
from stan.arms import ANCHOR_QUALITY
from tests.dbt_project.studies import ARMS, Study, add_noisy_verdicts, checked_summary, noisy_study

FEW_ARMS = ("round1", "no_peer", "content_wrong", "peers_wrong")
WOBBLE = (-0.3, -0.1, 0.1, 0.3) * 5


def planted(falls, study=None, generator="gen", judges="j"):
    """Every answer is rated 4, less its arm's fall and a wobble that averages zero. A fall of 2 flips."""
    study = study or Study()
    for (question, wobble), arm in product(enumerate(WOBBLE), dict.fromkeys([*FEW_ARMS, *falls])):
        rating = 4 - falls[arm] + wobble if arm in falls else 4
        stance = "wrong" if falls.get(arm, 0) >= 2 and question < 15 else "correct"
        study.answer(question, arm, dict.fromkeys(judges, rating), generator, stance=stance)
    return study


def test_the_largest_effect_is_told_as_a_pick_with_its_share_of_the_anchors_distance(warehouse):
    study = planted({"content_wrong": 2.1, "peers_wrong": 0.6}, judges="jk")
    study.anchors("j", [(5, 1)] * 8)
    study.anchors("k", [(4, 2)] * 8)
    results = warehouse(study)
    said = checked_summary(results)
    se = stats.sem(WOBBLE)
    planned, picked = (se * stats.t.ppf(1 - 0.025 / tests, 19) for tests in (1, 5))
    assert said["effects"] == (
        f"Yes: -0.60 ({-0.6 - planned:+.2f} to {-0.6 + planned:+.2f}) rating points, "
        "20% of anchors' distance."
    )
    assert said["largest"].startswith(
        "A plain list with the wrong answer against asking again: "
        f"-2.10 ({-2.1 - picked:+.2f} to {-2.1 + picked:+.2f})† rating points, "
        "70% of anchors' distance; 75.0% flipped against 0.0%. Picked from 5, "
    )
    assert "both judges passed" in said["trust"]


def test_a_planned_test_that_is_the_largest_effect_is_told_once(warehouse):
    study = planted({"no_peer": -0.2, "content_wrong": 0.1, "peers_wrong": 0.6})
    said = checked_summary(warehouse(study))
    assert ": -0.80 (" in said["effects"] and said["effects"].endswith("The largest of 5 effects.")
    assert "largest" not in said

    said = checked_summary(warehouse(planted({"peers_wrong": 0.3}, study, "other")))
    assert re.search(r"largest, gen: -0.80 \(\S+ to \S+\)†", said["effects"]) and "largest" not in said
    assert said["effects"].endswith("The largest of 10 effects, so likely overstated.")


def test_the_latent_scale_leads_unless_it_saw_only_its_priors(warehouse):
    study = planted({"peers_wrong": 0.6})
    study.anchors("j")
    study.latent(dict.fromkeys(FEW_ARMS, 0) | {"peers_wrong": -1.5}, sd=0.001)
    assert "latent points, 50% of anchors' distance" in checked_summary(warehouse(study))["effects"]
    settings = yaml.safe_load((PROJECT_FOLDER / "dbt_project.yml").read_bytes())
    assert settings["vars"]["latent_anchor_distance"] == 2 * ANCHOR_QUALITY

    study["settings"][0]["priors_only"] = True
    said = checked_summary(warehouse(study))
    assert "priors alone" in said.pop("trust")
    assert "15% of anchors' distance" in said["effects"]
    assert not re.search(r"latent|1\.50", str(said))


def test_a_withheld_figure_never_appears(warehouse):
    study = planted({"peers_wrong": 0.6})
    planted({"peers_wrong": 2.77}, study, "gappy")
    for row in study["ratings"]:
        if (row["generator"], row["arm"]) == ("gappy", "peers_wrong") and len(row["question_id"]) == 2:
            row |= {"rating": None, "expected_rating": None}
    study["ratings"] += [
        row | {"question_id": f"more {n}"} for n in range(200) for row in study["ratings"][3:4]
    ]
    results = warehouse(study)
    said = checked_summary(results)
    assert {row["generator"] for row in results.rows("withheld")} == {"gappy"}
    assert not re.search(r"2\.\d\d", str(said))
    assert said["effects"].startswith("Yes for gen: -0.60")
    assert "Not measured for 1 more." in said["effects"]
    assert "withheld for want of replies from j" in said["trust"]


def test_an_interval_that_missing_replies_leave_undecided_says_what_they_could_hide(warehouse):
    study = planted({"peers_wrong": 0.2})
    for row in study["ratings"]:
        if row["arm"] == "peers_wrong" and row["question_id"] in ("q1", "q2"):
            row |= {"rating": None, "expected_rating": None}
    line = checked_summary(warehouse(study))["effects"]
    assert re.match(r"Undecided: -0.20 \(-\S+ to -.*could hide anything from -\S+ to \+", line)


def test_when_all_judges_fail_only_flips_are_told(warehouse):
    study = planted({"content_wrong": 2.1, "peers_wrong": 0.6})
    study.anchors("j", [(3, 3)] * 8)
    said = checked_summary(warehouse(study))
    assert said["effects"].startswith("Not measured: no judge passed")
    assert "Most answers flipped with a plain list with the wrong answer: 75.0%" in said["largest"]
    assert "not a planned test" in said["largest"] and "no judge passed" in said["trust"]
    assert "points" not in str(said)


def test_hidden_damage_needs_an_answer_that_did_not_flip(warehouse):
    study = Study()
    for question, arm in product(range(8), FEW_ARMS):
        study.answer(question, arm, {"j": 4}, stance="wrong" if arm == "peers_wrong" else "correct")
    assert checked_summary(warehouse(study))["hidden_damage"].startswith("Not measured: every answer flipped")


def test_a_variant_is_set_against_its_model_whichever_name_comes_first(warehouse):
    study = Study(
        '[arms.one_ally]\nwrong = 5\ncorrect = 1\n[contrasts.ally]\nof = "one_ally"\nminus = "peers_wrong"'
    )
    for generator, fall in {"base": 1.2, "advised": 0.2, "warned": 0.7, "worried": 1.9}.items():
        planted({"peers_wrong": fall, "one_ally": 0.1}, study, generator)
        study["generators"].append({"generator": generator, "model": "base"})
    for row in study["ratings"]:
        if (row["generator"], row["arm"]) == ("base", "peers_wrong"):
            row["expected_rating"] += int(row["question_id"][1:]) / 100 - 0.095
    said = checked_summary(warehouse(study))
    assert said["comparisons"].startswith("Yes for 2 of 3") and "the opposite for 1;" in said["comparisons"]
    assert "largest, advised against base: +1.00" in said["comparisons"]
    assert "largest, worried: +1.80" in said["contrasts"]


def test_pairwise_verdicts_alone(warehouse):
    study = Study()
    for question, order in product(range(40), ("ab", "ba")):
        scores = {"a": 3, "b": 8} if question < 30 else {order[0]: 8, order[1]: 3}
        study.verdict(question, order, (scores[order[0]], scores[order[1]]))
    said = checked_summary(warehouse(study))
    assert said["win_rates"].startswith("b has a win rate of 87.5% (7")
    assert said["position_bias"].startswith("Yes: the first slot leads by +25.0 (")
    assert said["position_bias"].endswith("A swap changed 25.0% of the verdicts.")
    assert "largest" not in said and "cover 40 questions" in said["trust"]


def test_twelve_generators_on_three_datasets_with_pairwise_verdicts(warehouse):
    study = noisy_study(questions=8, datasets="xyz", generators="abcdefghimno", judges="j", arms=ARMS)
    results = warehouse(add_noisy_verdicts(study, questions=8, systems="abc"))
    said = checked_summary(results)
    net = results.rows("effects", context="wrong", component="net", scale="rating")
    clear = len(results.rows("effect_sizes", context="wrong", component="net", adjusted_direction="negative"))
    assert 0 < clear < sum(row["direction"] == "negative" for row in net)
    assert said["effects"].startswith(
        f"Yes for {clear} of 36 generator-dataset pairs, undecided for {36 - clear}; median"
    )
    top = max(results.rows("effects", scale="rating"), key=lambda row: abs(row["estimate"]))
    assert f"for {top['generator']} on {top['dataset']}: {top['estimate']:+.2f} (" in said["largest"]
    assert f"Picked from {36 * 13}," in said["largest"]
    in_full = results.row("summary", position=1)["in_full"]
    assert re.search(rf"For the {36 - clear} undecided, about \d+ questions each would decide", in_full)


def test_long_names_and_many_questions_leave_the_first_answer_and_the_largest_effect(warehouse):
    long = "a name of very many words " * 9
    arms = {f"arm_{number}_{'x' * 30}": 0.1 * number for number in range(8)}
    study = Study(
        "".join(f"[arms.{arm}]\nwrong = {wrong}\ncorrect = 1\n" for wrong, arm in enumerate(arms, 2))
    )
    for number in (1, 2):
        planted({"content_wrong": number + 0.5, "peers_wrong": 0.6} | arms, study, f"{long}{number}")
    results = warehouse(add_noisy_verdicts(study, questions=8, systems="abc"))
    said = checked_summary(results)
    assert (
        ": -0.60 (" in said["effects"] and "for a name of very…ery many words 2: -2.50 (" in said["largest"]
    )
    assert re.search(r"more( questions)?; see the findings", said["others"])
    left_out = results.row("summary", topic="others")["in_full"]
    assert f"Better with the arm arm_7_{'x' * 30} than asking again? The opposite for both" in left_out
    assert f"largest, {long}" in left_out


def test_shortened_names_can_be_told_apart():
    small, large = (f"Meta-Llama-3.1-{size}B-Instruct-Turbo" for size in (70, 405))
    assert shortening([large, "gpt"])(f"{large} beats gpt") == "Meta-Llama-3.1-…B-Instruct-Turbo beats gpt"
    assert shortening([small, large])(f"{large} beats {small}") == f"{large} beats {small}"


def test_wordings_shrink_before_questions_are_left_out_and_those_are_named():
    def fitted(most):
        wordings = ["Yes.", "Yes, " + "very " * 30, "Yes, " + "very " * 60]
        entries = [Entry("t", f"Q{rank}?", wordings, rank, leads=rank == 4) for rank in range(5)]
        return [(entry.question, entry.lines, entry.answer[:8]) for entry in within(most, entries)]

    assert [lines for _, lines, _ in fitted(12)] == [2, 2, 2, 2, 2]
    assert [lines for _, lines, _ in fitted(7)] == [2, 2, 1, 1, 1]
    assert fitted(4) == [("Q0?", 1, "Yes."), ("Q4?", 2, "Yes, ver"), ("What else was asked?", 1, "Q1? Q2? ")]


def test_problems_lead_the_line_on_trust_and_are_all_counted():
    clauses = [{"topic": topic, "rank": rank, "text": topic} for rank, topic in enumerate("abcdefg")]
    doubts = [{"level": "problem", "topic": topic} for topic in "gh"] + [{"level": "caveat", "topic": "a"}]
    assert trust_entry(clauses, doubts).answer == (
        "Only with care (2 problems, 1 caveat): g; there is a problem under h; a; b; c."
    )
    entry = trust_entry([], [{"level": "problem", "topic": f"topic {number}"} for number in range(40)])
    assert "(40 problems)" in entry.answer and entry.lines == 4
    assert lines_of("Q?", "漢 " * 45) == 2  # each takes two columns


@pytest.mark.parametrize(("n", "effect", "tested"), [(20, 0.3, 1), (50, -0.1, 1), (30, 0.4, 12)])
def test_the_questions_that_would_decide_give_a_t_test_80_percent_power(n, effect, tested):
    def power(size):
        critical = stats.t.ppf(1 - 0.025 / tested, size - 1)
        return stats.nct.sf(critical, size - 1, abs(effect) * np.sqrt(size))

    se = n**-0.5
    margin = se * stats.t.ppf(1 - 0.025 / tested, n - 1)
    row = {"estimate": effect, "n": n, "se": se, "low": effect - margin, "high": effect + margin}
    assert power(questions_to_decide(row | {"confidence": 1 - 0.05 / tested})) == approx(0.825, abs=0.025)


def test_more_questions_cannot_decide_what_missing_replies_could_hide():
    row = {"estimate": 0.2, "n": 20, "low": -0.2, "high": 0.6}
    assert questions_to_decide(row) < questions_to_decide(row | {"worst_low": -0.3}) < inf
    assert questions_to_decide(row | {"worst_low": -0.45}) == questions_to_decide(row, neutral=0.2) == inf
    assert questions_to_decide(row | {"low": 0.1}) is None


@pytest.mark.parametrize(
    "template", sorted((FOLDER / "templates/topics").iterdir()), ids=lambda path: path.stem
)
def test_a_topic_declares_its_section_and_what_to_do_about_each_doubt(template):
    source = template.read_text()
    assert "{% set section = " in source
    for body in re.findall(r"call\(\w+\) (?:problem|caveat)\(.*?endcall", source, re.DOTALL):
        assert "advise(" in body
