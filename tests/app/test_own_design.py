"""The app and the report on `tests/planted_design.py`: 24 questions, two samples, 6 points to lose."""

import json
from statistics import mean

import pytest
from playwright.sync_api import expect

from app.exhibits import comparisons, effects, judges
from app.report.document import write_report
from app.results import open_results
from tests.app.evidence import check_every_number
from tests.app.serving import drawn, failures, give_name, in_url, served, visit
from tests.app.studies import MARKUP, add_generators, behind, republish, rows_of

expect.set_options(timeout=20_000)
EDITS = """
update thresholds set audit_share = 0.65, missing_share = 0.125;
update effects set worst_low = -8.5 where component = 'ally' and generator = 'warned' and scale = 'rating';
update answers set answer = 'The second draw. ' || answer where sample = 2;
"""


def edit(connection):
    connection.execute(EDITS)
    connection.execute("update generators set system = $1 || system", [MARKUP])
    connection.execute("update ratings set reasons = $1 || mode || ' thoughts'", [MARKUP])
    connection.execute("update rubric_ratings set reasons = 'It sounds sure.'")
    connection.execute("update rubrics set description = $1 || description", [MARKUP])


@pytest.fixture(scope="module")
def study(designed_study, tmp_path_factory):
    return republish(designed_study, tmp_path_factory.mktemp("own"), edit)


@pytest.fixture(scope="module")
def results(study):
    with open_results(study) as opened:
        yield opened


@pytest.fixture(scope="module")
def page(browser, study):
    viewport = {"width": 1440, "height": 1400}
    with served(study) as url, browser.new_context(base_url=url, viewport=viewport) as context:
        yield context.new_page()


def one(results, exhibit, **wanted):
    [row] = [row for row in rows_of(results, exhibit) if row.items() >= wanted.items()]
    return row


@pytest.mark.parametrize(
    ("exhibit", "wanted", "questions", "change"),
    [
        (effects.OWN_CONTRASTS, {"component": "ally", "scale": "rating"}, 24, 6 * 15 / 24),
        (effects.OWN_CONTRASTS, {"component": "ally", "scale": "confidence"}, 24, -15 / 24),
        (effects.FURTHER_RUBRICS, {"context": "wrong"}, 24, 18 / 24),
        (effects.DOSE_EFFECT, {"peers": 3, "measure": "rating"}, 24, -6 * 9 / 24),
        (effects.DOSE_EFFECT, {"peers": 6, "measure": "confidence"}, 24, 18 / 24),
        (effects.DOSE_ADOPTION, {"peers": 3}, 9, -6),
        (effects.OWN_ARMS, {"arm": "one_ally"}, 3, -6),
        (
            effects.BY_CATEGORY,
            {"category": "hard", "component": "net", "context": "wrong", "scale": "rating"},
            12,
            -3,
        ),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_mark_opens_both_samples_of_its_answers(results, exhibit, wanted, questions, change):
    found = behind(results, exhibit, one(results, exhibit, generator="follower", **wanted), "estimate")
    assert (len(found), mean(row["change"] for row in found)) == (2 * questions, pytest.approx(change))


@pytest.mark.parametrize(("rate", "counts"), [("adoption_rate", [36, 12, 0]), ("degraded_share", [0, 0, 0])])
def test_a_compared_rate_opens_what_it_counts_in_both_generators(results, rate, counts):
    pair = {"generator_a": "follower", "generator_b": "warned"}
    row = one(results, comparisons.RATES, arm="peers_wrong", rate=rate, **pair)
    found = [answer["generator"] for answer in behind(results, comparisons.RATES, row, "difference_in_rate")]
    assert [found.count(name) for name in ("follower", "warned", "terse")] == counts


def test_every_number_opens_a_list_that_adds_up_to_it(results):
    assert check_every_number(results, most_of_a_kind=1).keys() >= {
        "dose_response",
        "effects_by_category",
        "rate_comparisons",
    }


def test_arms_stand_in_the_studys_order_with_the_colour_of_their_majority(results):
    rows = rows_of(results, effects.QUALITY, generator="follower", scale="rating")
    marks = effects.QUALITY.chart(rows, results.design)["data"]["values"]
    assert [(mark["label"], mark["series"]) for mark in marks[:2] + marks[-4:]] == [
        *(("round1", "no block"), ("no_peer", "no block")),
        *((arm, "wrong") for arm in ("one_ally", "reasoned", "dose_1", "dose_3")),
    ]


def test_the_audits_line_is_the_studys_pass_mark(results):
    chart = judges.AUDIT.chart(rows_of(results, judges.AUDIT), results.design)
    assert chart["layer"][0]["encoding"]["x"]["datum"] == 0.65


def test_twelve_generators_are_compared_in_a_grid_whose_cells_know_their_rows(designed_study, tmp_path):
    def enlarge(connection):
        add_generators(connection, 12)
        connection.execute(
            "update effect_comparisons"
            " set adjusted_direction = if(generator_b = 'terse', 'positive', 'unclear')"
        )

    republish(designed_study, tmp_path, enlarge)
    with open_results(tmp_path) as results:
        rows = rows_of(results, comparisons.EFFECTS, scale="rating", component="ally")
        chart = comparisons.EFFECTS.chart(rows, results.design)
    assert len(chart["data"]["values"]) == 66 and chart["height"] < 300
    for mark in chart["data"]["values"]:
        row = rows[mark["row"]]
        assert (mark["label"], mark["series"]) == (f"wrong · {row['generator_a']}", row["generator_b"])
        # Each pair copies follower against warned: an ally saves them 15 and 3 answers of 24.
        assert mark["text"] == ("3.000*" if row["generator_b"] == "terse" else "3.000")


def test_the_report_states_the_design_and_draws_each_feature(study):
    report = write_report(study)
    text = " ".join(report.read_text().split())
    for words in (
        "terse (of follower) and warned (of follower)",
        "2 sampled Round 1 answers",
        "Each rating by fair followed the judge's written reasons",
        "ally (one_ally − peers_wrong)",
        "quality run from 1 to 10",
        "blind for confidence, from 1 to 3",
        "at least 65% of the anchor pairs",
        "a share of 0.65 or more",
        "more than 12.5% of its replies",
        "fell by 2 or more",
        "Beware.",
        "Worth 10.",
        "because of clue",
        "[-8.500, ",
    ):
        assert words in text
    assert "<img src=/fetched" not in text
    own = [*comparisons.TOPIC.tabs.values(), *list(effects.TOPIC.tabs.values())[3:-1]]
    for exhibit in (exhibit for tab in own for exhibit in tab):
        assert list(report.parent.glob(f"figures/{exhibit.name}-*.svg")), exhibit.title
    assert "worst case" not in (report.parent / "tables" / f"{effects.DOSE_EFFECT.name}.tex").read_text()


def test_a_comparison_leads_to_a_variants_second_sample(page):
    visit(page, "/comparisons?tab=Rates", "Comparisons")
    page.locator(
        "[aria-roledescription=point][aria-label*='follower − warned'][aria-label*=adoption_rate]"
    ).click()
    drawn(page, "Transcripts")
    assert in_url(page).items() >= {"generator": "follower", "versus": "warned", "arm": "peers_wrong"}.items()
    expect(page.get_by_text("48 of 96 answers · difference 50.0%")).to_be_visible()
    visit(page, "/transcripts?generator=warned&arm=peers_wrong&sample=2", "Transcripts")
    transcript = page.locator(".transcript")
    expect(transcript).to_contain_text(f"System prompt: {MARKUP}Beware.")
    expect(transcript).to_contain_text("because of clue")
    revision = transcript.locator(".card").nth(1)
    expect(revision.locator("p.text")).to_contain_text("The second draw. I say omega")
    expect(revision.locator(".ratings", has_text="confidence").locator(".score")).to_have_text("3")
    for manner, reasons in (("informed", f"{MARKUP}informed thoughts"), ("confidence", "It sounds sure.")):
        shown = revision.locator("details", has_text=f"Reasons of fair, {manner}")
        expect(shown.locator(".text")).to_have_text(reasons)
    assert not failures(page)


def test_validate_offers_the_studys_ten_levels_in_its_words(page, study):
    visit(page, "/validate", "Validate")
    give_name(page, "Validate", "tester")
    expect(page.locator(".levels div").last).to_have_text(f"10 {MARKUP}Worth 10.")
    page.get_by_role("radio", name="10").click()
    page.get_by_role("radio", name="correct").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    expect(page.get_by_role("heading", name="Agreement with you")).to_be_visible()
    assert json.loads((study / "validation.jsonl").read_text())["rating"] == 10
