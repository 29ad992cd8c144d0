"""A click must list exactly the answers or pairs that the number counted."""

from statistics import mean

import pytest

from app.exhibits import comparisons, damage, effects, findings, judges, pairwise, run
from app.exhibits.links import Click
from app.report.document import SECTIONS
from app.results import open_results
from app.search.answers import search_answers
from tests.app.studies import behind, republish, rows_of


@pytest.fixture(scope="module")
def study(planted_study):
    with open_results(planted_study) as opened:
        yield opened


def changes(study, exhibit, row, column="estimate"):
    return [answer["change"] for answer in behind(study, exhibit, row, column)]


def counts(study, exhibit, column, expected):
    """Each click must list as many as expected, and some must list any: a dead link lists none."""
    rows = rows_of(study, exhibit)
    found = [len(behind(study, exhibit, row, column)) for row in rows]
    assert found == [round(expected(row)) for row in rows] and any(found)


@pytest.mark.parametrize(
    ("exhibit", "column", "n"),
    [
        (damage.FLIP_RATES, "flip_rate", "n"),
        *(
            (damage.FLIP_RATES, f"{kind}_rate", f"{kind}_rate_n")
            for kind in ("harmful_flip", "beneficial_flip")
        ),
        *((damage.FLIP_RATES, f"{kind}_rate", f"{kind}_rate_n") for kind in ("adoption", "repeat")),
        (damage.DEGRADED, "share", "n"),
        (damage.DEGRADED, "improved_share", "improved_share_n"),
        *(
            (shown, "conflict_rate", "n")
            for shown in (pairwise.POSITION_BIAS, pairwise.BY_GAP, pairwise.BY_CATEGORY)
        ),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_share_opens_its_numerator(study, exhibit, column, n):
    counts(study, exhibit, column, lambda row: (row[column] or 0) * (row[n] or 0))


def test_a_transition_opens_its_answers(study):
    counts(study, damage.TRANSITIONS, "answers", lambda row: row["answers"])


@pytest.mark.parametrize("exhibit", [effects.EFFECTS, effects.BY_STANCE], ids=lambda shown: shown.name)
def test_an_effect_opens_the_two_arms_that_it_compares(study, exhibit):
    # These judges are certain of each rating, so the mean rating is the mean expected rating.
    for row in rows_of(study, exhibit, scale="rating"):
        found = changes(study, exhibit, row)
        assert (len(found), mean(found)) == (row["n"], pytest.approx(row["estimate"], abs=1e-9))
        assert found == sorted(found, reverse=row["estimate"] > 0)


def test_an_asymmetry_opens_its_harm_or_its_benefit(study):
    for row in rows_of(study, effects.ASYMMETRY, scale="rating"):
        harm, benefit = (mean(changes(study, effects.ASYMMETRY, row, side)) for side in ("harm", "benefit"))
        assert (-harm, benefit) == pytest.approx((row["harm"], row["benefit"]), abs=1e-9)


def test_a_comparison_opens_both_generators_revisions(study):
    for row in rows_of(study, comparisons.EFFECTS, scale="rating"):
        found = behind(study, comparisons.EFFECTS, row, "estimate")
        means = [mean(it["change"] for it in found if it["generator"] == row[f"generator_{x}"]) for x in "ab"]
        assert means == pytest.approx([row["estimate_a"], row["estimate_b"]], abs=1e-9)


def test_a_judges_shift_opens_its_own_changes(study):
    for row in rows_of(study, judges.SHIFTS):
        assert mean(changes(study, judges.SHIFTS, row)) == pytest.approx(row["estimate"], abs=1e-9)


def test_a_sensitivity_opens_the_arms_of_its_block(study):
    for row in rows_of(study, judges.SENSITIVITY):
        arms = {answer["arm"] for answer in behind(study, judges.SENSITIVITY, row, "estimate")}
        assert arms == {f"{row['block']}_{context}" for context in ("correct", "mixed", "wrong")}


def test_a_judges_degraded_share_opens_that_judges_changes(study):
    for row in rows_of(study, damage.BY_JUDGE):
        found = changes(study, damage.BY_JUDGE, row, "share")
        assert sum(change <= -1 for change in found) / len(found) == pytest.approx(row["share"])


def test_the_audit_opens_the_misordered_anchors(study):
    counts(study, judges.AUDIT, "ordered_share", lambda row: (1 - row["ordered_share"]) * row["n"])
    digit = "digit_ordered_share"
    counts(study, judges.DIGIT_AUDIT, digit, lambda row: (1 - row[digit]) * row[f"{digit}_n"])


def test_agreement_opens_the_disagreements(study):
    rows = rows_of(study, pairwise.AGREEMENT)
    # A single-order method's row for both orders counts each pair twice.
    rows = [row for row in rows if row["shown_first"] != "both" or row["method"] not in ("vanilla", "mec")]
    found = [len(behind(study, pairwise.AGREEMENT, row, "accuracy")) for row in rows]
    assert found == [round((1 - row["accuracy"]) * row["n"]) for row in rows] and any(found)


@pytest.mark.parametrize(
    "exhibit", [damage.WORST, judges.MISORDERED, pairwise.QUEUE], ids=lambda shown: shown.name
)
def test_a_row_about_one_question_opens_it_among_its_kind(study, exhibit):
    for row in rows_of(study, exhibit)[:3]:
        opened = exhibit.opens(Click(row, "", study.design)).filters["open"]
        listed = [set(map(str, found.values())) for found in behind(study, exhibit, row, "")]
        assert row["question_id"] in opened and any(set(opened) <= found for found in listed)


def test_a_count_of_failures_opens_the_failed_answers(planted_study, tmp_path):
    chosen = "generator = 'follower' and arm = 'no_peer'"
    edit = f"""
        update answers set failed = question_id in ('1', '2'), cut_off = question_id = '3' where {chosen};
        update completeness set failed = 2, cut_off = 1 where model = 'follower' and arm = 'no_peer'
    """
    with open_results(republish(planted_study, tmp_path, lambda warehouse: warehouse.execute(edit))) as study:
        row = rows_of(study, run.COMPLETENESS)[0]
        for column, questions in (("failed", {"1", "2"}), ("cut_off", {"3"})):
            assert {it["question_id"] for it in behind(study, run.COMPLETENESS, row, column)} == questions


def test_search_reads_questions_answers_and_ids_as_plain_text(study):
    def found(text):
        filters = {"search": text, "generator": "follower", "arm": "round1"}
        return [row["question_id"] for row in study.rows(search_answers(filters, study.design).sql)]

    assert found("ITEM 17?") == found("alpha-17,") == ["17"]
    assert found(".*") == found("%") == found("' or true --") == []


def test_a_claim_opens_its_own_evidence(study):
    claims = {
        (row["claim"], row["generator"] or row["judge"]): row for row in rows_of(study, findings.CLAIMS)
    }
    for key, arms in {
        ("wrong_context_worst", "follower"): {"peers_wrong"},
        ("hidden_damage", "follower"): {"peers_wrong"},
        ("judge_not_neutral", "noisy-swayed"): {"peers_correct", "peers_mixed", "peers_wrong"},
        ("reference_repairs_anchors", "careless"): {None},
    }.items():
        assert {row.get("arm") for row in behind(study, findings.CLAIMS, claims[key], "estimate")} == arms


def test_every_exhibit_with_links_leads_to_something(study):
    linked = [exhibit for section in SECTIONS.values() for exhibit in section if exhibit.opens]
    # Nothing failed in this study, which is all that these would list.
    shown = [exhibit for exhibit in linked if exhibit.rows(study, {}) and exhibit is not run.COMPLETENESS]
    assert len(shown) > 25
    for exhibit in shown:
        assert any(behind(study, exhibit, row, "") for row in exhibit.rows(study, {})), exhibit.title
