"""How long each page and tab of the app takes to draw in Chromium, on studies or on multiples of them.

python -m benchmarks.pages STUDY... [--times 1 10] [--visits 4]

A time runs from the click on the name until the script has ended and its charts and tables are painted. The
app caches no query, so every visit reads the warehouse afresh. CPU time is the server's and the browser's.
"""

import argparse
import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import Browser, Locator, Page

from benchmarks.timing import Took, timed
from tests.app.serving import PAGES, chromium, drawn, failures, give_name, go_to, nav_link, served
from tests.app.studies import republish
from tests.planted import value

# A page is timed if the study has rows in its table.
TABLES = (
    dict.fromkeys(PAGES, "answers")
    | {"Findings": "runs", "Run": "runs", "Judges": "questions"}
    | dict.fromkeys(("Debate", "Turns"), "debate_turns")
    | dict.fromkeys(("Pairwise", "Pairs", "Review"), "pairwise_scores")
)
LISTS = ("Transcripts", "Turns", "Pairs")


def multiply(connection: duckdb.DuckDBPyConnection, times: int) -> None:
    """Repeat every question under new ids. Each copy keeps the order in which its table is published."""
    tables = connection.execute("select table_name from duckdb_columns() where column_name = 'question_id'")
    for (table,) in tables.fetchall():
        [(rows,)] = connection.execute(f"select count(*) from {table}").fetchall()
        for copy in range(1, times):
            renamed = f"* replace ('{copy}-' || question_id as question_id)"
            connection.execute(f"insert into {table} select {renamed} from {table} where rowid < {rows}")


def clicked(page: Page, target: Locator, name: str, **in_url: str) -> Took:
    """Playwright's search for the target takes longer than some pages do, so it comes before the clock."""
    target.hover()
    return timed(lambda: (page.mouse.down(), page.mouse.up(), arrive(page, name, in_url)))


def searched(page: Page, name: str, text: str = "no text holds these words") -> Took:
    page.get_by_role("textbox", name="Search").fill(text)
    return timed(lambda: (page.keyboard.press("Enter"), arrive(page, name, {"search": text})))


def arrive(page: Page, name: str, in_url: dict[str, str]) -> None:
    """The heading stays the same within a page, but the script rewrites the URL as it starts."""
    for pair in in_url.items():
        page.wait_for_function(
            "([key, value]) => new URL(location).searchParams.get(key) == value", arg=[*pair]
        )
    drawn(page, name)


def tour(page: Page, names: list[str]) -> Iterator[tuple[str, Took]]:
    for name in names:
        yield name, clicked(page, nav_link(page, name), name)
        for tab in page.get_by_role("tab").all()[1:]:
            yield f"{name}: {tab.inner_text()}", clicked(page, tab, name, tab=tab.inner_text())
        if name in LISTS:
            yield f"{name}: a search", searched(page, name)
        assert not failures(page)


def measure(browser: Browser, study: Path, visits: int) -> None:
    names = [name for name in PAGES if value(study, f"select count(*) from {TABLES[name]}")]
    times = defaultdict(list)
    with served(study) as url, browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(f"{url}/run")
        drawn(page, "Run")
        for name in {"Validate", "Review"}.intersection(names):
            go_to(page, name)
            if page.get_by_label("Your name").count():
                give_name(page, name, "benchmark")
        go_to(page, "Run")
        for _ in range(visits):
            for view, took in tour(page, names):
                times[view].append(took)
    print(
        "| view | first visit (s) | its CPU s | median of all (s) | of their CPU s |\n|---|---|---|---|---|"
    )
    for view, taken in times.items():
        figures = (*taken[0], *map(statistics.median, zip(*taken, strict=True)))
        print(f"| {view} | {' | '.join(f'{it:.2f}' for it in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=Path, nargs="+")
    parser.add_argument("--times", type=int, nargs="+", default=[1], help="repeat each question so often")
    parser.add_argument("--visits", type=int, default=4)
    options = parser.parse_args()
    with chromium(shutil.which("chromium")) as browser:
        for study in options.studies:
            for times in options.times:
                with tempfile.TemporaryDirectory() as folder:
                    print(f"\n{study.name}, {times}x\n")
                    copy = republish(study, Path(folder), partial(multiply, times=times))
                    measure(browser, copy, options.visits)


if __name__ == "__main__":
    main()
