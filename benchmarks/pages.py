"""How long each page of the app takes to draw in Chromium, at a study's size and at a multiple of it.

python -m benchmarks.pages STUDY [--times 1 10] [--generators 12]

A time runs from the click on the page's name until its script has ended and its charts and tables are
painted. The app caches no query, so every visit reads the warehouse afresh.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import Browser

from tests.app.serving import PAGES, chromium, drawn, give_name, go_to, served
from tests.app.studies import republish

VISITS = 5


def multiply(connection: duckdb.DuckDBPyConnection, times: int) -> None:
    """Repeat every question under new ids. Each copy keeps the order in which its table is published."""
    tables = connection.execute("select table_name from duckdb_columns() where column_name = 'question_id'")
    for (table,) in tables.fetchall():
        [(rows,)] = connection.execute(f"select count(*) from {table}").fetchall()
        for copy in range(1, times):
            renamed = f"* replace ('{copy}-' || question_id as question_id)"
            connection.execute(f"insert into {table} select {renamed} from {table} where rowid < {rows}")


def add_generators(connection: duckdb.DuckDBPyConnection, wanted: int) -> None:
    """Copy one generator until there are so many, and one comparison for every pair of them."""
    names = [name for (name,) in connection.execute("select distinct generator from answers").fetchall()]
    copies = [f"copy-{number}" for number in range(len(names), wanted)]
    if not copies:
        return
    having = "select table_name from duckdb_columns() where column_name = ?"
    for (table,) in connection.execute(having, ["generator"]).fetchall():
        connection.execute(
            f"insert into {table} select {table}.* replace (copy as generator)"
            f" from {table}, unnest($1) as copies(copy) where generator = $2",
            [copies, min(names)],
        )
    for (table,) in connection.execute(having, ["generator_a"]).fetchall():
        connection.execute(
            f"create or replace table {table} as"
            f" select {table}.* replace (a as generator_a, b as generator_b)"
            f" from {table}, unnest($1) as firsts(a), unnest($1) as seconds(b)"
            " where a < b and generator_a = $2 and generator_b = $3",
            [names + copies, min(names), max(names)],
        )


def enlarge(connection: duckdb.DuckDBPyConnection, times: int, generators: int) -> None:
    add_generators(connection, generators)
    multiply(connection, times)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(browser: Browser, study: Path) -> None:
    with served(study) as url, browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(f"{url}/run")
        drawn(page, "Run")
        go_to(page, "Validate")
        if page.get_by_label("Your name").count():
            give_name(page, "Validate", "benchmark")
        go_to(page, "Run")
        visits = [[seconds(partial(go_to, page, name)) for name in PAGES] for _ in range(VISITS + 1)]
        print(
            "| page | first visit (s) | median of later visits (s) | slowest of them (s) |\n|---|---|---|---|"
        )
        for name, (first, *later) in zip(PAGES, zip(*visits, strict=True), strict=True):
            print(f"| {name} | {first:.2f} | {statistics.median(later):.2f} | {max(later):.2f} |")
        go_to(page, "Transcripts")
        search = page.get_by_role("textbox", name="Search")
        search.fill("no answer holds these words")
        took = seconds(lambda: (search.press("Enter"), page.get_by_text("Nothing matches").wait_for()))
        print(f"\nA search through every answer: {took:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--generators", type=int, default=0, help="copy a generator until there are so many")
    arguments = parser.parse_args()
    with chromium(shutil.which("chromium")) as browser:
        for times in arguments.times:
            with tempfile.TemporaryDirectory() as folder:
                larger = partial(enlarge, times=times, generators=arguments.generators)
                study = republish(arguments.study, Path(folder), larger)
                with duckdb.connect(study / "warehouse.duckdb", read_only=True) as connection:
                    [(answers,)] = connection.execute("select count(*) from answers").fetchall()
                print(f"\n{answers:,} answers\n")
                measure(browser, study)


if __name__ == "__main__":
    main()
