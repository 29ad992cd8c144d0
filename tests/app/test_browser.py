"""The real app in Chromium, on a study whose names and texts are full of markup."""

import csv
import hashlib
import json
import re
import shutil
from statistics import mean
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.app.serving import PAGES, drawn, failures, give_name, go_to, in_url, served, visit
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
    for journal in study.glob("*.jsonl"):
        journal.unlink()
    requests = []
    with context.new_page() as opened:
        # A component's script is loaded from memory, as a blob of the app's own origin.
        opened.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
        yield opened
    assert not [
        url
        for url in requests
        if urlsplit(url).hostname != "127.0.0.1" or urlsplit(url).path == "/fetched.png"
    ]


def label_as(page, heading, name):
    visit(page, f"/{heading.lower()}", heading)
    give_name(page, heading, name)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def each_view(page):
    """Open every tab of every page."""
    visit(page, "/run", "Run")
    for name in PAGES:
        go_to(page, name)
        if page.get_by_label("Your name").count():
            give_name(page, name, "tester")
        yield name
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            page.get_by_role("tab", name=tab, exact=True).click()
            page.wait_for_url(lambda _, tab=tab: in_url(page).get("tab") == tab)
            drawn(page, name)
            yield name


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_page_draws_and_shows_markup_as_text(page):
    views = []
    for name in each_view(page):
        assert not failures(page), name
        if name not in (*views, "Debate", "Turns"):  # this study has no debate
            page.wait_for_function(SHOWS, arg=MARKUP)
        views.append(name)
        assert page.locator("img[src*=fetched], a[href$='/linked']").count() == 0, name
    assert views.count("Judges") == 7


def test_with_no_rows_every_page_says_what_to_add(page, marked, study):
    republish(marked, study, empty_every_table)
    for name in each_view(page):
        assert not failures(page), name
        if name not in ("Findings", "Run") and "tab" not in in_url(page):
            expect(page.get_by_test_id("stAlert").first).to_contain_text("study.toml")


def test_results_of_an_earlier_version_say_how_to_renew_them(page, marked, study):
    republish(marked, study, lambda connection: connection.execute("drop table arms"))
    page.goto("/effects")
    expect(page.get_by_test_id("stAlert")).to_contain_text("asch run renews them, with no new model call")
    assert not failures(page)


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
    expect(page.get_by_text("36 of 108 answers · share 33.3%")).to_be_visible()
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
    expect(page.get_by_text("144 answers")).to_be_visible()
    drawn(page, "Transcripts")
    click_row(page, 2, height=68)
    expect(page.locator(".transcript h4")).to_contain_text("item 10?")
    visit(page, page.url, "Transcripts")
    expect(page.get_by_text("144 answers")).to_be_visible()
    expect(page.locator(".transcript h4")).to_contain_text("item 10?")
    visit(page, "/transcripts?generator=gone&page=99", "Transcripts")
    expect(page.get_by_text("0 answers", exact=True)).to_be_visible()


def test_back_and_a_copied_link_restore_each_view(page):
    visit(page, "/effects?tab=Robustness", "Effects")
    pick(page, "Generator", "stubborn")
    page.wait_for_url(lambda _: "generator" in in_url(page))
    page.get_by_text("Table", exact=True).click()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(3)
    drawn(page, "Effects")
    origin = page.url
    click_row(page, 0, height=30)
    drawn(page, "Transcripts")
    heading, question = page.locator(".tally h4"), page.locator(".transcript h4")
    views = []
    for step in (
        lambda: None,
        lambda: click_row(page, 2, height=68),
        lambda: pick(page, "Order", "question"),
    ):
        before = question.inner_text() if views else ""
        step()
        expect(question).not_to_have_text(before)
        drawn(page, "Transcripts")
        views.append((page.url, heading.inner_text(), question.inner_text()))
    for url, tally, asked in reversed(views[:-1]):
        page.go_back()
        expect(question).to_have_text(asked)
        assert (page.url, heading.inner_text()) == (url, tally)
    page.go_back()
    drawn(page, "Effects")
    assert page.url == origin
    expect(page.get_by_test_id("stDataFrame")).to_have_count(3)
    expect(page.get_by_role("combobox", name="Generator")).to_have_value("stubborn")
    visit(page, views[1][0], "Transcripts")
    assert (heading.inner_text(), question.inner_text()) == views[1][1:]


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").first.click()
    with download.value.path().open(newline="") as file:
        return list(csv.DictReader(file))


def test_an_effect_opens_its_answers_which_download_with_their_text(page, study):
    visit(page, "/effects?tab=By+component&scale=rating", "Effects")
    mark = page.locator("[aria-roledescription=point][aria-label*=follower][aria-label*=wrong]")
    mark.click()
    drawn(page, "Transcripts")
    effect = value(
        study,
        "select estimate from effects"
        " where generator != 'stubborn' and (scale, component, context) = ('rating', 'net', 'wrong')",
    )
    expect(page.locator(".tally h4")).to_have_text(f"144 answers · mean {effect:.3f}")
    page.get_by_test_id("stDataFrame").hover()  # its toolbar appears
    rows = downloaded(page)
    assert len(rows) == 144 and mean(float(row["change"]) for row in rows) == pytest.approx(effect)
    first = page.locator("[data-testid=stDataFrame] tbody tr").first
    expect(first).to_contain_text(rows[0]["question"])
    assert all("I say" in row["answer"] and "alpha" in row["against_answer"] for row in rows[:10])
    assert rows[0]["generator"] == f"'{MARKUP} follower"
    page.go_back()
    drawn(page, "Effects")
    pick(page, "Scale", "latent")
    page.wait_for_url(lambda _: in_url(page).get("scale") == "latent")
    drawn(page, "Effects")
    mark.click()
    expect(page.get_by_text("No list adds up to that number")).to_be_visible()


def test_withheld_rows_and_priors_are_marked_on_screen_and_in_the_download(page, marked, study):
    def edit(connection):
        connection.execute("""
            update fit_diagnostics set priors_only = true;
            delete from effects where generator = 'stubborn' and component = 'net' and context = 'wrong';
            insert into withheld by name
            select distinct 'latent' as measure, dataset, generator, 'peers_wrong' as arm, 'why not' as reason
            from answers where generator = 'stubborn'
        """)

    republish(marked, study, edit)
    visit(page, "/effects?tab=By+component", "Effects")
    assert page.get_by_text("Priors only").count() == 0
    pick(page, "Scale", "latent")
    chart = page.get_by_test_id("stVegaLiteChart")
    expect(chart).to_contain_text("Priors only")
    expect(chart).to_contain_text("withheld: why not")
    drawn(page, "Effects")
    cautions = [row["caution"].split(":")[0] for row in downloaded(page)]
    assert cautions == ["priors only"] * 5 + ["withheld"]


# Whatever is cut by the window's edge, or shortened with an ellipsis. A grid may scroll sideways.
CUT = """() => [...document.querySelectorAll('.asch *, [role=tab], [data-testid=stVegaLiteChart] text')]
    .filter(e => e.checkVisibility() && !e.closest('svg')?.querySelector('.mark-rect + .mark-text'))
    .filter(e => (box = e.getBoundingClientRect()).right > innerWidth || box.left < 0
        || /…$/.test(e.textContent))
    .map(e => e.textContent)"""


def test_nothing_is_cut_at_a_phones_width(page, planted_study, study):
    republish(planted_study, study)
    page.set_viewport_size({"width": 390, "height": 844})
    for path, heading in (
        ("/", "Findings"),
        ("/effects", "Effects"),
        ("/hidden-damage?tab=By+judge", "Hidden damage"),
    ):
        visit(page, path, heading)
        page.wait_for_function(f"({CUT})().length == 0")
        for chart in page.get_by_test_id("stVegaLiteChart").all():
            page.wait_for_function(
                "chart => chart.querySelector('.role-frame .background').getBBox().width > 280",
                arg=chart.element_handle(),
            )
    page.locator(".rows .card", has_text="peers_wrong").locator("a").first.click()
    drawn(page, "Transcripts")
    expect(page.get_by_text("Filters", exact=True)).to_be_visible()
    assert page.evaluate(CUT) == [] and page.locator(".transcript .card").first.bounding_box()["width"] > 300


def test_a_table_downloads_what_its_sql_returns(page, study):
    visit(page, "/judges", "Judges")
    rows = downloaded(page)
    page.get_by_role("button", name="SQL").first.click()
    expected = query(study, page.get_by_test_id("stCode").inner_text())
    assert sorted(float(row["estimate"]) for row in rows) == sorted(row[3] for row in expected) != []
    assert f"'{MARKUP} noisy-swayed" in [row["judge"] for row in rows]
    page.get_by_text("Table", exact=True).first.click()
    page.get_by_test_id("stDataFrame").hover()
    assert page.get_by_role("button", name="Download as CSV").count() == 0


def test_a_pair_is_labelled_blind_and_can_be_corrected(page, study):
    label_as(page, "Review", "tester")
    assert not re.search(
        r"\b(ant|bee|cat)\b", page.get_by_test_id("stMainBlockContainer").inner_html() + page.url
    )
    left, right = page.locator(".blind .card p").all_text_contents()
    system = dict(query(study, "select answer, system from system_answers"))
    page.get_by_role("button", name="Left is better").click()
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    [label] = lines(study / "labels.jsonl")
    assert (label["winner"], label["annotator"], label["source"]) == (system[left], "tester", "queue")

    label_as(page, "Review", "tester")
    for button, progress in (("Right is better", "Item 2. 1 of"), ("Withdraw", "Item 1. 0 of")):
        page.get_by_role("button", name="Previous").click()
        expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
        drawn(page, "Review")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text(progress)).to_be_visible()
    assert [line["winner"] for line in lines(study / "labels.jsonl")] == [system[left], system[right], None]


def test_a_label_that_cannot_be_saved_keeps_the_page_on_its_pair(page, study):
    label_as(page, "Review", "unlucky")
    labels = study / "labels.jsonl"
    labels.mkdir()
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_text("The label was not saved")).to_be_visible()
    expect(page.get_by_text("Item 1. 0 of")).to_be_visible()
    labels.rmdir()


def test_a_rating_shows_agreement_at_once(page, study):
    label_as(page, "Validate", "tester")
    page.get_by_role("radio", name="4").click()
    page.get_by_role("radio", name="correct").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    # The careless judge gives everything a 4.
    expect(page.locator("[data-testid=stDataFrame] tr", has_text="careless")).to_contain_text("100")
    assert [(line["rating"], line["stance"]) for line in lines(study / "validation.jsonl")] == [
        (4, "correct")
    ]


def test_a_rating_drawn_for_one_effect_says_so(page, study):
    label_as(page, "Validate", "tester")
    pick(page, "Draw for one effect", "peers_wrong minus no_peer")
    page.wait_for_url(lambda _: "effect" in in_url(page))
    drawn(page, "Validate")
    page.get_by_role("radio", name="2").click()
    page.get_by_role("radio", name="wrong").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("An effect gets an interval once")).to_be_visible()
    [line] = lines(study / "validation.jsonl")
    assert (line["drawn_for"], line["sample"]) == ("peers_wrong minus no_peer", 1)


def test_the_name_is_asked_once_and_is_in_no_link(page, study):
    visit(page, "/review?annotator=sender", "Review")
    assert page.get_by_role("button", name="Tie").count() == 0
    page.get_by_label("Your name").press_sequentially("rater 123")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Tie")).to_be_visible()
    drawn(page, "Review")
    page.keyboard.press("2")
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    for heading in ("Run", "Validate", "Review"):
        go_to(page, heading)
        assert not re.search("rater|sender", page.url)
    expect(page.get_by_text("Labelling as rater 123")).to_be_visible()
    page.get_by_role("button", name="Change name").click()
    give_name(page, "Review", "second")
    page.keyboard.press("2")
    expect(page.get_by_text("Item 2. 1 of")).to_be_visible()
    assert [line["annotator"] for line in lines(study / "labels.jsonl")] == ["rater 123", "second"]


# Each click is made in the same instant as the reading of the screen, at uneven intervals.
HURRIED_REVIEW = """async () => {
    const seen = []
    while (!document.body.innerText.includes('Item 5.')) {
        const [left, right] = [...document.querySelectorAll('.blind .card p')].map(card => card.textContent)
        const side = left?.length % 2 ? 'Left' : 'Right'
        const button = [...document.querySelectorAll('button')].find(b => b.innerText.includes(side))
        button?.click()
        seen.push(side == 'Left' ? [left, right] : [right, left])
        await new Promise(done => setTimeout(done, 20 + seen.length % 8 * 40))
    }
    return seen
}"""


def test_a_hurried_verdict_is_for_the_pair_and_side_on_screen(page, study):
    label_as(page, "Review", "hurried")
    chosen = page.evaluate(HURRIED_REVIEW)
    drawn(page, "Review")
    texts = {
        row[:2]: row[2] for row in query(study, "select question_id, system, answer from system_answers")
    }
    saved = set()
    for line in lines(study / "labels.jsonl"):
        [loser] = {line["system_a"], line["system_b"]} - {line["winner"]}
        saved.add(tuple(texts[line["question_id"], system] for system in (line["winner"], loser)))
    assert len(saved) == 4 and saved <= set(map(tuple, chosen))


def test_a_double_click_labels_one_pair_and_previous_needs_no_wait(page, study):
    label_as(page, "Review", "tester")
    page.get_by_role("button", name="Tie").click()
    # The second click comes just as the next pair does, and Previous straight after.
    page.wait_for_function("""() => {
        const named = name => [...document.querySelectorAll('button')].find(b => b.innerText.includes(name))
        if (!document.body.innerText.includes('Item 2.') || named('Previous').disabled) return false
        const { x, y, width, height } = named('Tie').getBoundingClientRect()
        document.elementFromPoint(x + width / 2, y + height / 2).closest('button')?.click()
        named('Previous').click()
        return true
    }""")
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
    drawn(page, "Review")
    assert "Item 1. 1 of" in page.inner_text("body") and len(lines(study / "labels.jsonl")) == 1


HURRIED_RATING = """async ([rating, last]) => {
    const pause = () => new Promise(done => setTimeout(done, 5))
    const button = text => [...document.querySelectorAll('button')].find(b => b.innerText.trim() == text)
    const shown = () => document.querySelector('.blind').textContent
    const chosen = () => document.querySelectorAll('[role=radio][aria-checked=true]').length
    while (shown() == last || chosen() || !button('Save')) await pause()
    for (const text of [String(rating % 5 + 1), 'correct', String(rating)]) {
        button(text).click()
        await pause()
    }
    const seen = [shown(), document.querySelector('.blind .subject p').textContent]
    button('Save').click()
    return seen
}"""


def test_a_hurried_rating_is_the_one_on_screen_for_the_answer_on_screen(page, study):
    label_as(page, "Validate", "hurried")
    given, shown = [], ""
    for rating in (1, 5, 2, 4, 3):
        shown, answer = page.evaluate(HURRIED_RATING, [rating, shown])
        given.append((hashlib.md5(answer.encode()).hexdigest(), rating))
    expect(page.get_by_text("Item 6. 5 of")).to_be_visible()
    drawn(page, "Validate")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Choose both a rating and a stance")).to_be_visible()
    assert [(line["answer_md5"], line["rating"]) for line in lines(study / "validation.jsonl")] == given


def test_a_faulty_line_of_labels_is_named(page, study):
    (study / "labels.jsonl").write_text(
        '{"question_id": "1", "system_a": "a", "system_b": "b", "winner": "a"}'
    )
    label_as(page, "Review", "tester")
    expect(page.get_by_text("line 1: Object missing required field `annotator`")).to_be_visible()
    assert page.get_by_test_id("stException").count() == 0


def test_an_edited_study_is_flagged_in_the_app_and_a_copied_one_is_not(page, planted_study, study):
    names = [path for (path,) in query(study, "select path from study_files")]
    try:
        for name in names:
            shutil.copyfile(planted_study / name, study / name)
        visit(page, "/effects", "Effects")
        assert page.get_by_text("older than the study").count() == 0
        (study / "questions.csv").write_text("edited")
        for heading in ("Findings", "Review"):
            go_to(page, heading)
            expect(page.get_by_text("older than the study: questions.csv changed")).to_be_visible()
    finally:
        (study / "study.toml").unlink()


def test_a_new_warehouse_appears_without_a_reload(page, marked, study):
    (study / "warehouse.duckdb").unlink()
    page.goto("/")
    expect(page.get_by_text("no results yet")).to_be_visible()
    for sentence in ("The first edition.", "The second edition."):
        edit = f"update findings set sentence = '{sentence}' where position = 1"
        republish(marked, study, lambda connection, edit=edit: connection.execute(edit))
        expect(page.get_by_text(sentence)).to_be_visible()
