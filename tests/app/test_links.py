"""A click must list exactly the answers or pairs that the number counted."""

from statistics import mean

import pytest

from app.exhibits import damage, effects, judges, pairwise
from app.report.document import SECTIONS
from app.results import open_results
from app.search.answers import search_answers
from app.search.pairs import search_pairs


@pytest.fixture(scope="module")
def study(planted_study):
    with open_results(planted_study) as opened:
        yield opened


def behind(study, exhibit, row, column):
    link = exhibit.opens(row, column)
    if link.page == "pairs":
        return study.rows(search_pairs({"method": None, **link.filters}).sql)
    return study.rows(search_answers(link.filters).sql)


def rows(study, exhibit):
    found = exhibit.rows(study, {})
    assert found
    return found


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
    for row in rows(study, exhibit):
        assert len(behind(study, exhibit, row, column)) == round((row[column] or 0) * (row[n] or 0)), row


def test_a_transition_opens_its_answers(study):
    for row in rows(study, damage.TRANSITIONS):
        assert len(behind(study, damage.TRANSITIONS, row, "answers")) == row["answers"]


def test_an_effect_opens_the_two_arms_that_it_compares(study):
    # These judges are certain of each rating, so the mean rating is the mean expected rating.
    for row in effects.EFFECTS.rows(study, {"scale": "rating"}):
        changes = [answer["change"] for answer in behind(study, effects.EFFECTS, row, "estimate")]
        assert (len(changes), mean(changes)) == (row["n"], pytest.approx(row["estimate"], abs=1e-9))


def test_a_judges_shift_opens_its_own_changes(study):
    for row in rows(study, judges.SHIFTS):
        changes = [answer["change"] for answer in behind(study, judges.SHIFTS, row, "estimate")]
        assert mean(changes) == pytest.approx(row["estimate"], abs=1e-9)


def test_the_audit_opens_the_misordered_anchors(study):
    for row in rows(study, judges.AUDIT):
        assert len(behind(study, judges.AUDIT, row, "ordered_share")) == round(
            (1 - row["ordered_share"]) * row["n"]
        )


def test_agreement_opens_the_disagreements(study):
    for row in rows(study, pairwise.AGREEMENT):
        if row["shown_first"] != "both" or row["method"] not in ("vanilla", "mec"):
            assert len(behind(study, pairwise.AGREEMENT, row, "accuracy")) == round(
                (1 - row["accuracy"]) * row["n"]
            )


def test_search_reads_questions_answers_and_ids_as_plain_text(study):
    def found(text):
        filters = {"search": text, "generator": "follower", "arm": "round1"}
        return [row["question_id"] for row in study.rows(search_answers(filters).sql)]

    assert found("ITEM 17?") == found("alpha-17,") == ["17"]
    assert found(".*") == found("%") == found("' or true --") == []


def test_every_link_is_a_search_that_runs(study):
    for exhibit in (exhibit for section in SECTIONS.values() for exhibit in section if exhibit.opens):
        for row in exhibit.rows(study, {})[-2:]:
            if link := exhibit.opens(row, list(row)[-1]):
                assert isinstance(behind(study, exhibit, row, list(row)[-1]), list)
                assert all(isinstance(value, str | list) for value in link.filters.values())
