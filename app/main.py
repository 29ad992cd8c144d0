"""The Streamlit app: streamlit run app/main.py -- STUDY [a command that publishes its labels]."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import streamlit as st

from app.display.markup import TEMPLATES, render
from app.exhibits import comparisons, damage, debate, effects, judges, pairwise
from app.freshness import staleness
from app.labelling.publisher import LabelPublisher
from app.results import OUTDATED, Results, open_results
from app.views import browser, findings, pairs, review, run, topic, transcripts, trials, turns, validate
from app.warehouse import FILE_NAME
from generation.errors import InputError

PAGES: dict[str, Callable[[Results], None]] = {
    "Findings": findings.show,
    "Effects": partial(topic.show, topic=effects.TOPIC),
    "Comparisons": partial(topic.show, topic=comparisons.TOPIC),
    "Hidden damage": partial(topic.show, topic=damage.TOPIC),
    "Judges": partial(topic.show, topic=judges.TOPIC),
    "Transcripts": transcripts.show,
    "Debate": partial(topic.show, topic=debate.TOPIC),
    "Turns": turns.show,
    "Pairwise": partial(topic.show, topic=pairwise.TOPIC),
    "Pairs": pairs.show,
    "Review": review.show,
    "Validate": validate.show,
    "Run": run.show,
    "Trials": trials.show,
}
OPENED_BY_A_CLICK = ("Trials",)
# These wait for a click, so that the text never changes under a person who is labelling it.
LABELLING = (review.show, validate.show)


def published(folder: Path) -> int | None:
    warehouse = folder / FILE_NAME
    return warehouse.stat().st_mtime_ns if warehouse.exists() else None


@st.fragment(run_every=3)
def redraw_when_republished(folder: Path, drawn: int | None) -> None:
    if published(folder) != drawn:
        st.rerun()


@st.cache_resource(show_spinner=False)
def label_publisher(folder: Path) -> LabelPublisher:
    return LabelPublisher(folder, sys.argv[2:])


def draw(folder: Path, show: Callable[[Results], None]) -> None:
    version, labels = published(folder), label_publisher(folder)
    labels.notice_labels()
    if version is None:
        st.info("This study has no results yet. They will appear here when `asch run` has published them.")
    else:
        try:
            with open_results(folder) as results:
                with st.container():  # always there, so that the page's other elements keep their places
                    if sentence := staleness(folder, results.connection) or labels.problem(version):
                        st.html(render("stale", staleness=sentence))
                if results.is_outdated:
                    st.info(OUTDATED)
                else:
                    show(results)
        except (InputError, OSError) as error:
            st.error("A file of the study could not be read.")
            st.text(str(error))
        except duckdb.Error as error:
            st.error(
                "The warehouse could not be read. If another version of Asch wrote it, `asch run` renews it."
            )
            st.text(str(error))
    if version is None or show not in LABELLING:
        redraw_when_republished(folder, version)


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    # Streamlit's own CSV button and clipboard would pass a formula to a spreadsheet as it is.
    st.set_option("client.disableDataExport", True)
    st.html(TEMPLATES / "style.css")
    browser.watch_width()
    paths = {title: title.lower().replace(" ", "-") for title in PAGES}
    st.session_state["pages"] = pages = {
        path: st.Page(
            partial(draw, folder, PAGES[title]),
            title=title,
            url_path=path,
            visibility="hidden" if title in OPENED_BY_A_CLICK else "visible",
        )
        for title, path in paths.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · {folder.name}", layout="wide")
    page.run()


main()
