"""The Transcripts page: search the answers, and read one question's revisions side by side."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.display.markup import render
from app.display.vocabulary import BLOCKS, STANCES, in_order
from app.exhibits.exhibit import CONFORMITY
from app.exhibits.links import ANSWER_KEY
from app.results import Results, Row
from app.search.answers import BLIND, MISORDERED, ORDERS, SHOW, Filters, search_answers, transcript
from app.views import controls
from app.views.listing import listing
from app.warehouse import literal

LIST_COLUMNS = {
    "change": st.column_config.NumberColumn(format="%+.2f", width=60, help="Change in rating"),
    "question": st.column_config.Column(width=200),
    "answer": st.column_config.Column(width=122),
}


def _filters(results: Results, present: Sequence[Row]) -> Filters:
    options = {name: in_order(name, (row[name] for row in present)) for name in present[0]}
    judges = results.values("select distinct judge from panels order by judge")
    with st.container(horizontal=True):
        filters = {
            "search": controls.typed("search", "Search", placeholder="question, answer or id"),
            **{name: controls.narrow(name, values) for name, values in options.items()},
            "show": controls.narrow("show", [*SHOW, *MISORDERED]),
            "order": controls.choose("order", list(ORDERS)),
        }
    with controls.more_filters("round1_stance", "stance", "block", "judge", "against"):
        return filters | {
            "round1_stance": controls.narrow("round1_stance", STANCES),
            "stance": controls.narrow("stance", STANCES),
            "block": controls.narrow("block", BLOCKS),
            "judge": controls.narrow("judge", judges, "Change as rated by", blank="the panel"),
            "against": controls.narrow("against", [*options["arm"], BLIND], "Change against", blank="round1"),
        }


def _listed(results: Results, rows: Sequence[Row]) -> dict[str, list[object]]:
    ids = ", ".join(literal(row["question_id"]) for row in rows)
    found = results.rows(f"select dataset, question_id, question from questions where question_id in ({ids})")
    texts = {(row["dataset"], row["question_id"]): row["question"] for row in found}
    return {
        "change": [row["change"] for row in rows],
        "question": [texts.get((row["dataset"], row["question_id"])) or row["question_id"] for row in rows],
        "answer": [f"{row['generator']} {row['arm']}" if "arm" in row else "anchors" for row in rows],
    }


def show(results: Results) -> None:
    controls.title("Transcripts", "What happened on this question?")
    present = results.rows("select distinct dataset, generator, arm from answers")
    if not present:
        st.info(CONFORMITY.needs)
        return
    filters = _filters(results, present)
    left, right = st.columns([1, 2])
    with left:
        search = search_answers(filters)
        opened = listing(results, "answers", search, ANSWER_KEY, partial(_listed, results), LIST_COLUMNS)
    if len(opened) < 2:
        return
    generator, arm = opened[2:] if len(opened) == len(ANSWER_KEY) else (None, None)
    found = transcript(results, opened[0], opened[1], generator)
    if found is None:
        right.info("The question in this link is not in the study.")
        return
    compared = [
        name for name in dict.fromkeys(["round1", filters["against"], arm]) if name in found["answers"]
    ]
    right.html(render("transcript", **found, generator=generator, compared=compared))
