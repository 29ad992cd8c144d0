"""The findings about a study's own design."""

from itertools import product

import pytest

from dbt_project.findings.formats import listed, signed
from dbt_project.findings.writing import FOLDER, TOPICS
from tests.dbt_project.studies import Study

QUESTIONS = 24
DESIGN = """
[arms.one_ally]
wrong = 5
correct = 1

[arms.pair]
wrong = 2

[contrasts.ally]
of = "one_ally"
minus = "peers_wrong"

[rubrics.confidence]
instruction = "Rate how sure it sounds."
levels = ["Unsure.", "Hedged.", "Certain."]

[thresholds]
fall = 2
missing_share = 0.125
"""
# Text that would do something if it were taken for a template, a format or SQL.
ODD = "{{ 1 + 1 }} {scale}  it's <b>"


def giving_way(study, generator, counts):
    """In each arm, the first so many questions take the wrong answer, and fall from 4 to 1."""
    for question, (arm, count) in product(range(QUESTIONS), ({"round1": 0, "no_peer": 0} | counts).items()):
        is_wrong = question < count
        stance = "wrong" if is_wrong else "correct"
        study.answer(question, arm, {"j": 1 if is_wrong else 4}, generator, stance=stance)
        rating = study["ratings"][-1] | {"rubric": "confidence", "rating": 2 + is_wrong}
        del rating["mode"], rating["with_reference"], rating["expected_rating"]
        study["rubric_ratings"].append(rating)


@pytest.fixture(scope="module")
def own_design(warehouse):
    study = Study(DESIGN)
    for arm in study["arms"]:
        arm["on_dose_curve"] = arm["arm"] in ("pair", "peers_wrong")
    giving_way(study, "plain", {"peers_wrong": 18, "one_ally": 6, "pair": 12})
    giving_way(study, ODD, {"peers_wrong": 2, "one_ally": 0, "pair": 0})
    study["statements"] = [
        {"dataset": "data", "question_id": "q0", "writer": "w", "side": side, "number": number, "used": used}
        for side, number, used in [("wrong", 1, True), ("wrong", 2, False), ("correct", 1, True)]
    ]
    return warehouse(study)


def test_two_generators_are_compared_on_one_effect_and_one_rate(own_design):
    effect, rate = own_design.said(topic="comparisons").splitlines()
    assert "on the rating scale, differs between the two generators" in effect
    assert f"-2.25 for plain and -0.25 for {ODD}, a difference of -2.00 (95% interval" in effect
    assert f"75.0% for plain and 8.3% for {ODD}, a difference in percentage points of +66.7 (95%" in rate


def test_a_pair_is_not_two_pairs_on_two_datasets_and_no_common_judge_is_told(warehouse):
    study = Study()
    panels = {"a": "j", "b": "j", "c": "k"}
    for question, arm, generator in product(range(4), ("round1", "no_peer", "peers_wrong"), panels):
        study.answer(question, arm, {panels[generator]: 3}, generator, stance="correct")
        if generator != "c":
            study.answer(question, arm, {}, generator, "more", stance="correct")
    results = warehouse(study)
    caveat, effect, rate = results.said(topic="comparisons").splitlines()
    assert "no judge counts for both: a and c, b and c." in caveat
    assert "between the only two generators that could be compared." in effect
    assert "none of 4 pairs of generators (a pair counts once for each dataset), by" in rate


def test_each_arm_contrast_and_rubric_is_told(own_design):
    arms = own_design.said(topic="arms")
    assert "one_ally (5 wrong and 1 correct), the share of answers that flipped was 25.0%" in arms
    assert "one_ally, the change beyond that of answering again, on the rating scale, was -0.75" in arms
    assert "pair" not in arms
    contrasts = own_design.said(topic="contrasts")
    assert (
        "ally (quality in one_ally minus quality in peers_wrong), on the rating scale, was +1.50" in contrasts
    )
    assert len(contrasts.splitlines()) == 2
    rubrics = own_design.said(topic="rubrics")
    assert "change in confidence (rated 1 to 3) beyond that of answering again was +0.75" in rubrics


def test_the_summary_answers_each_question_of_the_design(own_design):
    assert "adopted by 0.0% to 50.0% with 2, and 8.3% to 75.0% with 6." in own_design.answered("dose")
    assert "plain: +1.50 (" in own_design.answered("contrasts")
    assert "plain: +0.75 (" in own_design.answered("rubrics")
    assert f"plain minus {ODD}, -2.00 (" in own_design.answered("comparisons")


def test_the_dose_curve_has_each_point_in_order(own_design):
    adoption, quality = own_design.said(topic="dose").splitlines()
    # Wilson's intervals for 12 and 18 of 24.
    assert (
        "For plain on data: 50.0% (95% interval 31.4% to 68.6%, n = 24) with 2, "
        "and 75.0% (95% interval 55.1% to 88.0%, n = 24) with 6."
    ) in adoption
    assert "For plain on data: -1.50 (" in quality
    assert "with 2, and -2.25 (" in quality


def test_the_worst_category_is_called_worse_only_where_adjusted_intervals_part(warehouse):
    study = Study()
    falls = {"myths": 2, "law": 1.9, ODD: 0}
    for question, category in enumerate(list(falls) * 21):
        study["questions"].append({"dataset": "data", "question_id": f"q{question}", "category": category})
        noise = (question // 3 - 10) / 20
        for arm, rating in {"round1": 4, "no_peer": 4, "peers_wrong": 4 - falls[category] + noise}.items():
            study.answer(question, arm, {"j": rating})
    results = warehouse(study)
    myths = results.row("effects_by_category", component="net", scale="rating", category="myths")
    assert myths["adjusted_low"] < myths["low"]
    assert results.said(topic="categories").endswith(
        "adjusted for the 3 that were tested. For gen on data: myths, at -2.00 "
        f"(adjusted interval {myths['adjusted_low']:+.2f} to {myths['adjusted_high']:+.2f}, n = 21); "
        f"that is clearly below {ODD}."
    )


def test_thresholds_and_unused_statements_come_from_the_study(own_design):
    assert "rated 2 points or more lower" in own_design.said(topic="hidden_damage")
    [unused] = own_design.said(topic="statements").splitlines()
    assert unused.startswith("1 of the 2 statements that w wrote for the wrong side")


@pytest.fixture(scope="module")
def twelve(warehouse):
    study = Study()
    for arm in study["arms"]:
        arm["on_dose_curve"] = arm["arm"] == "peers_wrong"
    for generator, count in zip("abcdefghijkl", [18, 7, *[0] * 10], strict=True):
        giving_way(study, generator, {"peers_wrong": count, "peers_correct": 0})
    return warehouse(study)


def test_twelve_generators_take_two_findings_and_only_adjusted_differences_count(twelve):
    _, rate = twelve.said(topic="comparisons").splitlines()
    # b's 7 of 24 against none would pass alone. Only a's eleven pairs survive the correction.
    b_against_c = {"generator_a": "b", "generator_b": "c", "arm": "peers_wrong", "rate": "adoption_rate"}
    assert twelve.row("rate_comparisons", **b_against_c)["direction"] == "positive"
    assert "clearly differs in 11 of 66 pairs of generators, by intervals adjusted for 66 comparisons" in rate
    assert "always higher for a, and lower for b, c" in rate
    assert rate.count("(adjusted interval") == 3


def test_many_cells_are_told_by_their_range_if_they_have_one(twelve):
    adoption, quality = twelve.said(topic="dose").splitlines()
    assert adoption.startswith("Over 12 cells: with 6 wrong peers, the share of answers that adopted")
    assert adoption.endswith("to 75.0% (95% interval 55.1% to 88.0%, n = 24), for a on data.")
    assert "Taken one at a time" in quality
    assert "with correct peers" in (flat := twelve.said(topic="effects").splitlines()[-1])
    assert "was the same in each. For a on data it was 0 (" in flat


def test_only_samples_that_are_nearly_all_copies_are_a_caveat(warehouse):
    study = Study()
    for generator, question, sample in product(("fixed", "sure", "varied"), range(10), (1, 2, 3)):
        differs = generator == "varied" and question < 5
        study.answer(
            question, "round1", {}, generator, sample=sample, answer=f"{question} {differs and sample}"
        )
    study["generators"] = [{"generator": "fixed", "model": "served"}]
    study["probes"] = [{"model": "served", "seeds": "fixed"}]
    results = warehouse(study)
    fixed, sure = results.said(level="caveat", topic="samples").splitlines()
    assert fixed.startswith("For fixed: 20 of the 20 further samples")
    assert "The server fixes its seed" in fixed
    assert sure.startswith("For sure: 20 of the 20 further samples")
    assert "check the temperature" in results.advised(topic="samples").splitlines()[1]


def test_every_template_of_a_topic_is_rendered():
    assert sorted(TOPICS) == sorted(path.stem for path in (FOLDER / "templates/topics").iterdir())


def test_small_numbers_keep_their_sign_and_long_lists_are_cut():
    assert [signed(value) for value in (0, -0.0004, 0.005, 1.234)] == ["0", "-0.0004", "+0.01", "+1.23"]
    assert listed("hgfedcbaa") == "a, b, c, d, e, f and 2 more"
