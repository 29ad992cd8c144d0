"""The Transcripts page: search the answers, and read one question's revisions side by side."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.design import QUALITY
from app.display.markup import render
from app.display.vocabulary import STANCES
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
    design = results.design
    options = {name: design.in_order(name, (row[name] for row in present)) for name in present[0]}
    samples = [str(sample) for sample in options.pop("sample")]
    judges = results.values("select distinct judge from panels order by judge")
    families = design.in_order("block", (arm["family"] for arm in design.arms.values() if arm["family"]))
    categories = results.values(
        "select distinct category from questions where category is not null order by 1"
    )
    with st.container(horizontal=True):
        filters = {
            "search": controls.typed("search", "Search", placeholder="question, answer or id"),
            **{name: controls.narrow(name, values) for name, values in options.items()},
            "show": controls.narrow("show", [*SHOW, *MISORDERED]),
            "order": controls.choose("order", list(ORDERS)),
        }
    rare = ("versus", "category", "sample", "round1_stance", "stance", "block", "rubric", "judge", "against")
    with controls.more_filters(*rare):
        return filters | {
            "versus": controls.narrow("versus", options["generator"], "Second generator", blank="none"),
            "category": controls.narrow("category", categories),
            "sample": controls.narrow("sample", samples),
            "round1_stance": controls.narrow("round1_stance", STANCES),
            "stance": controls.narrow("stance", STANCES),
            "block": controls.narrow("block", families),
            "rubric": controls.narrow("rubric", design.further_rubrics, "Change in", blank=QUALITY),
            "judge": controls.narrow("judge", judges, "Change as rated by", blank="the panel"),
            "against": controls.narrow(
                "against", [*options["arm"], BLIND], "Change against", blank=design.arm_as("first")
            ),
        }


def _name(row: Row, is_sampled: bool) -> str:
    if "arm" not in row:
        return "anchors"
    return f"{row['generator']} {row['arm']}" + f" #{row['sample']}" * is_sampled


def _listed(results: Results, is_sampled: bool, rows: Sequence[Row]) -> dict[str, list[object]]:
    ids = ", ".join(literal(row["question_id"]) for row in rows)
    found = results.rows(f"select dataset, question_id, question from questions where question_id in ({ids})")
    texts = {(row["dataset"], row["question_id"]): row["question"] for row in found}
    return {
        "change": [row["change"] for row in rows],
        "question": [texts.get((row["dataset"], row["question_id"])) or row["question_id"] for row in rows],
        "answer": [_name(row, is_sampled) for row in rows],
    }


def show(results: Results) -> None:
    controls.title("Transcripts", "What happened on this question?")
    present = results.rows("select distinct dataset, generator, arm, sample from answers")
    if not present:
        st.info(CONFORMITY.needs)
        return
    filters = _filters(results, present)
    is_sampled = any(row["sample"] > 1 for row in present)
    left, right = st.columns([1, 2])
    with left:
        search = search_answers(filters, results.design)
        opened = listing(
            results, "answers", search, ANSWER_KEY, partial(_listed, results, is_sampled), LIST_COLUMNS
        )
    if len(opened) < 2:
        return
    named = dict(zip(ANSWER_KEY, opened, strict=False))
    generator, sample = named.get("generator"), named.get("sample", "1")
    found = transcript(results, named["dataset"], named["question_id"], generator, sample)
    if found is None:
        right.info("The question in this link is not in the study.")
        return
    arms = dict.fromkeys([results.design.arm_as("first"), filters["against"], named.get("arm")])
    compared = [arm for arm in arms if arm in found["answers"]]
    whose = [generator, f"sample {sample}" if generator and is_sampled else None]
    right.html(render("transcript", **found, design=results.design, whose=whose, compared=compared))
