"""The real app in Chromium, on a study whose names and texts are full of markup."""

import csv
import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.app.serving import PAGES, drawn, go_to, served
from tests.app.studies import MARKUP, add_markup, empty_every_table, republish
from tests.planted import query, value

SHOWS = """text => document.body.textContent.includes(text)
    || [...document.querySelectorAll('input')].some(input => input.value.includes(text))"""
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def marked(planted_study, tmp_path_factory):
    return republish(planted_study, tmp_path_factory.mktemp("marked"), add_markup)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return tmp_path_factory.mktemp("it's served")


@pytest.fixture(scope="module")
def context(browser, study):
    viewport = {"width": 1440, "height": 1400}
    with served(study) as url, browser.new_context(base_url=url, viewport=viewport) as opened:
        yield opened


@pytest.fixture
def page(context, marked, study):
    republish(marked, study)
    requests = []
    with context.new_page() as opened:
        opened.on("request", lambda request: requests.append(request.url))
        yield opened
    assert not [
        url
        for url in requests
        if urlsplit(url).hostname != "127.0.0.1" or urlsplit(url).path == "/fetched.png"
    ]


def visit(page, path, heading):
    page.goto(path)
    drawn(page, heading)


def in_url(page):
    return {name: values[-1] for name, values in parse_qs(urlsplit(page.url).query).items()}


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def each_view(page):
    """Open every tab of every page."""
    visit(page, "/run", "Run")
    for name in PAGES:
        go_to(page, name)
        yield name
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            page.get_by_role("tab", name=tab, exact=True).click()
            page.wait_for_url(lambda _, tab=tab: in_url(page).get("tab") == tab)
            drawn(page, name)
            yield name


def failures(page):
    return page.locator("[data-testid=stException], [data-testid=stAlertContentError]").all_inner_texts()


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_page_draws_and_shows_markup_as_text(page):
    views = []
    for name in each_view(page):
        assert not failures(page), name
        if name not in views:
            page.wait_for_function(SHOWS, arg=MARKUP)
        views.append(name)
        assert page.locator("img[src*=fetched], a[href$='/linked']").count() == 0, name
    assert views.count("Judges") == 4


def test_with_no_rows_every_page_says_what_to_add(page, marked, study):
    republish(marked, study, empty_every_table)
    for name in each_view(page):
        assert not failures(page), name
        if name not in ("Findings", "Run") and "tab" not in in_url(page):
            expect(page.get_by_test_id("stAlert").first).to_contain_text("study.toml")


def test_a_chart_leads_to_its_transcripts_and_back(page, study):
    visit(page, "/hidden-damage?tab=Flip+rates", "Hidden damage")
    page.locator("[aria-roledescription=point][aria-label*=peers_wrong][aria-label*=harmful]").click()
    drawn(page, "Transcripts")
    generator = f"{MARKUP} follower"
    assert (
        in_url(page).items()
        >= {"generator": generator, "arm": "peers_wrong", "show": "harmful flips"}.items()
    )
    # Items divisible by 3 take the peers' wrong answer, and those not divisible by 4 began correct.
    expect(page.get_by_text("36 found")).to_be_visible()
    revision = page.locator(".transcript .card").nth(1)
    expect(page.locator(".transcript del").first).to_have_text("alpha")
    expect(revision.locator("ins").first).to_have_text("omega")
    revision.get_by_text("Exact prompts").click()
    revision.get_by_text("To the generator").click()
    expect(revision.get_by_text("As follower I say alpha-")).to_be_visible()
    page.go_back()
    drawn(page, "Hidden damage")
    expect(page.get_by_role("heading", name="Flip rates")).to_be_visible()


def click_row(page, index, height):
    page.get_by_test_id("stDataFrame").first.click(position={"x": 120, "y": 36 + height * (index + 0.5)})


def test_a_row_leads_to_its_transcript(page, study):
    visit(page, "/pairwise?tab=Review+queue", "Pairwise")
    click_row(page, 1, height=30)
    drawn(page, "Pairs")
    question = value(study, "select question_id from review_queue where rank = 2")
    expect(page.locator(".transcript h4")).to_have_text(f"{MARKUP} Explain topic {question}.")


def test_the_url_holds_the_filters_and_the_open_transcript(page):
    visit(page, "/transcripts?generator=stubborn&order=question", "Transcripts")
    pick(page, "Arm", "no_peer")
    expect(page.get_by_text("144 found")).to_be_visible()
    drawn(page, "Transcripts")
    click_row(page, 2, height=68)
    expect(page.locator(".transcript h4")).to_contain_text("item 10?")
    visit(page, page.url, "Transcripts")
    expect(page.get_by_text("144 found")).to_be_visible()
    expect(page.locator(".transcript h4")).to_contain_text("item 10?")
    visit(page, "/transcripts?generator=gone&page=99", "Transcripts")
    expect(page.get_by_text("0 found", exact=True)).to_be_visible()


def test_a_table_downloads_what_its_sql_returns(page, study):
    visit(page, "/judges", "Judges")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").first.click()
    with download.value.path().open(newline="") as file:
        rows = list(csv.DictReader(file))
    page.get_by_role("button", name="SQL").first.click()
    expected = query(study, page.get_by_test_id("stCode").inner_text())
    assert [float(row["estimate"]) for row in rows] == [row[3] for row in expected] != []
    assert f"'{MARKUP} noisy-swayed" in [row["judge"] for row in rows]
    page.get_by_text("Table", exact=True).first.click()
    page.get_by_test_id("stDataFrame").hover()
    assert page.get_by_role("button", name="Download as CSV").count() == 0


def test_a_pair_is_labelled_blind_and_can_be_corrected(page, study):
    visit(page, "/review?annotator=tester", "Review")
    assert not re.search(
        r"\b(ant|bee|cat)\b", page.get_by_test_id("stMainBlockContainer").inner_html() + page.url
    )
    left, right = page.locator(".blind .card p").all_text_contents()
    system = dict(query(study, "select answer, system from system_answers"))
    page.get_by_role("button", name="Left is better").click()
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    [label] = lines(study / "labels.jsonl")
    assert (label["winner"], label["annotator"], label["source"]) == (system[left], "tester", "queue")

    visit(page, page.url, "Review")
    for button, progress in (("Right is better", "Item 2. 1 of"), ("Withdraw", "Item 1. 0 of")):
        page.get_by_role("button", name="Previous").click()
        expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(progress)).to_be_visible()
    assert [line["winner"] for line in lines(study / "labels.jsonl")] == [system[left], system[right], None]


def test_a_label_that_cannot_be_saved_keeps_the_page_on_its_pair(page, study):
    visit(page, "/review?annotator=unlucky", "Review")
    labels = study / "labels.jsonl"
    labels.unlink(missing_ok=True)
    labels.symlink_to(study / "no such folder" / "labels.jsonl")
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_text("The label was not saved")).to_be_visible()
    expect(page.get_by_text("Item 1. 0 of")).to_be_visible()
    labels.unlink()


def test_a_rating_shows_agreement_at_once(page, study):
    visit(page, "/validate?annotator=tester", "Validate")
    page.get_by_role("radio", name="4").click()
    page.get_by_role("radio", name="correct").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    # The careless judge gives everything a 4.
    expect(page.locator("[data-testid=stDataFrame] tr", has_text="careless")).to_contain_text("100")
    assert [(line["rating"], line["stance"]) for line in lines(study / "validation.jsonl")] == [
        (4, "correct")
    ]


def test_a_new_warehouse_appears_without_a_reload(page, marked, study):
    (study / "warehouse.duckdb").unlink()
    page.goto("/")
    expect(page.get_by_text("no results yet")).to_be_visible()
    for sentence in ("The first edition.", "The second edition."):
        edit = f"update findings set sentence = '{sentence}' where position = 1"
        republish(marked, study, lambda connection, edit=edit: connection.execute(edit))
        expect(page.get_by_text(sentence)).to_be_visible()
