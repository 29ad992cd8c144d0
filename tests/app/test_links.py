"""A click must list exactly the answers or pairs that the number counted."""

from statistics import mean

import pytest
from streamlit.testing.v1 import AppTest

from app.display.markup import render
from app.exhibits import damage, effects, judges, pairwise, run
from app.exhibits.links import Click
from app.results import open_results
from app.search.answers import search_answers
from tests.app.evidence import check_every_number
from tests.app.studies import behind, republish, rows_of, search_of


@pytest.fixture(scope="module")
def study(planted_study):
    with open_results(planted_study) as opened:
        yield opened


@pytest.fixture(scope="module")
def links(study):
    return check_every_number(study)


def test_every_number_opens_a_list_that_adds_up_to_it(links):
    assert links.keys() >= {"effects", "effects_without_judge", "degraded_by_judge", "completeness"}
    assert links.keys() >= {"damage_detection", "damage_audit", "stance_audit"}
    assert {link.filters["scale"] for link in links["effects"]} == {"rating", "pairwise"}


def list_page(results, page):
    from app.views import pairs, transcripts, trials

    {"pairs": pairs, "transcripts": transcripts, "trials": trials}[page].show(results)


def test_the_page_reads_every_filter_that_a_link_sets(study, links):
    kinds = {
        (link.page, link.filters.get("measure"), *sorted(link.filters.keys() - {"order"})): link
        for of_table in links.values()
        for link in of_table
    }
    for link in kinds.values():
        page = AppTest.from_function(list_page, args=(study, link.page), default_timeout=60)
        page.query_params.update(link.filters)
        search = search_of(link, study.design)
        heading = render("tally", search=search, tally=search.tally(study), unlike=None)
        assert page.run().get("html")[0].proto.body.split() == heading.split() and not page.exception, link


def test_an_effect_lists_each_answer_once_beside_its_baseline(study):
    row = rows_of(study, effects.EFFECTS, scale="pairwise", component="total")[2]
    assert (row["generator"], row["context"]) == ("follower", "wrong")
    found = behind(study, effects.EFFECTS, row, "estimate")
    changes = [answer["change"] for answer in found]
    assert len(found) == 144 and changes == sorted(changes)
    # Of 12 items, 3 go from quality 1 to -1, and 3 lose 1.
    assert mean(changes) == pytest.approx(-9 / 12)
    assert (found[0]["against"], found[0]["arm"]) == ("round1", "peers_wrong")
    assert "omega" in found[0]["answer"] and "alpha" in found[0]["against_answer"]


def counts(study, exhibit, column, expected):
    """Each click must list as many as expected, and some must list any: a dead link lists none."""
    rows = rows_of(study, exhibit)
    found = [len(behind(study, exhibit, row, column)) for row in rows]
    assert found == [round(expected(row)) for row in rows] and any(found)


@pytest.mark.parametrize(
    ("exhibit", "column"),
    [(damage.FLIP_RATES, "flip_rate"), (damage.BY_JUDGE, "share"), (pairwise.POSITION_BIAS, "conflict_rate")],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_share_opens_its_numerator(study, exhibit, column):
    counts(study, exhibit, column, lambda row: row[column] * row["n"])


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


def test_the_pairwise_page_keeps_unlike_things_apart_and_names_each_method(study):
    def labels(exhibit):
        return {
            mark["label"] for mark in exhibit.chart(rows_of(study, exhibit), study.design)["data"]["values"]
        }

    assert labels(pairwise.RANKING) == {"ant", "bee", "cat"}
    assert labels(pairwise.SLOT_BONUS) == labels(pairwise.TIES) == {"referee"}
    assert labels(pairwise.AFTER_REVIEW) == {"with people's review (hitlc)"}
    assert "both orders (bpc)" in labels(pairwise.AGREEMENT)
    by_k = pairwise.AGREEMENT_BY_K.chart(rows_of(study, pairwise.AGREEMENT_BY_K), study.design)
    assert by_k["layer"][-1]["encoding"]["x"]["axis"]["values"] == [1, 2]
    for exhibit in (pairwise.AGREEMENT, pairwise.AGREEMENT_BY_CATEGORY):
        assert "hitlc" not in {row["method"] for row in rows_of(study, exhibit)}
    for exhibit in (exhibit for tab in pairwise.TOPIC.tabs.values() for exhibit in tab):
        methods = {row["method"] for row in exhibit.rows(study, {}) if "method" in row}
        assert all(f"({method}): " in exhibit.caption for method in methods), exhibit.title
