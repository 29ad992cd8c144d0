"""The Trials page: what a model made of each planted answer, or copy, in an audit."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app.display.markup import render
from app.results import Results, Row
from app.search.found import Filters
from app.search.trials import AUDITS, KEY, SCORES, search_trials, trials_of_question
from app.views import controls
from app.views.listing import listing

PRESENT = """
select distinct audit, model, side, kind from audit_trials
union all select distinct 'padding', judge, null, change from padding_verdicts
"""
NO_TRIALS = "This study has no audit. Set `audit_questions`, or `padding_questions` under `[pairwise]`."
LIST_COLUMNS = {
    "value": st.column_config.NumberColumn(width=50),
    "question": st.column_config.Column(width=200),
    "trial": st.column_config.Column(width=132),
}


def _filters(present: Sequence[Row]) -> Filters:
    with controls.list_filters():
        audit = controls.choose("audit", [it for it in AUDITS if any(row["audit"] == it for row in present)])
        rows = [row for row in present if row["audit"] == audit]
        names = ("model", "kind", "side") if audit == "stance" else ("model", "kind")
        return {
            "audit": audit,
            **{name: controls.narrow(name, sorted({row[name] for row in rows})) for name in names},
            "measure": controls.choose("measure", list(AUDITS[audit].measures)),
            "score": controls.choose("score", list(SCORES)) if audit == "damage" else None,
        }


def _listed(has_sides: bool, rows: Sequence[Row]) -> dict[str, list[object]]:
    return {
        "value": [row["value"] for row in rows],
        "question": [row["question"] or row["question_id"] for row in rows],
        "trial": [f"{row['model']}: {row['kind']}" + f", {row['side']}" * has_sides for row in rows],
    }


def show(results: Results) -> None:
    controls.title("Trials", "What did the model make of each answer in an audit?")
    if not (present := results.rows(PRESENT)):
        st.info(NO_TRIALS)
        return
    filters = _filters(present)
    cells = partial(_listed, filters["audit"] != "damage")
    left, right = st.columns([1, 2])
    with left:
        opened = listing(results, "trials", search_trials(filters), cells, LIST_COLUMNS)
    if len(opened) == len(KEY):
        audit, (model, dataset, question_id, *chosen) = str(filters["audit"]), opened
        if trials := trials_of_question(results, audit, model, dataset, question_id):
            right.html(render("trials", trials=trials, audit=audit, chosen=chosen))
