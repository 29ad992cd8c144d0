"""The Pairs page: two systems' answers, and each judgment of them in both orders."""

from collections.abc import Sequence

import streamlit as st

from app.display.markup import render
from app.display.vocabulary import defined
from app.exhibits.exhibit import PAIRWISE
from app.exhibits.links import PAIR_KEY
from app.results import Results, Row
from app.search.found import Filters
from app.search.pairs import MEASURES, REPLIES, SHOW, VOTES, VOTES_WITH_TEXTS, pair_transcript, search_pairs
from app.views import controls
from app.views.listing import listing

LIST_COLUMNS = {
    "question": st.column_config.Column(width=160),
    "pair": st.column_config.Column(width=105),
    "verdicts": st.column_config.Column(width=117, help="The winner with a, then with b, shown first"),
}


def _filters(results: Results, present: Sequence[Row]) -> Filters:
    options = {name: sorted({row[name] for row in present} - {None}) for name in present[0]}
    methods = results.design.in_order(
        "method", results.values("select method from pair_verdicts union select method from pairwise_scores")
    )
    with controls.list_filters():
        filters = {
            "search": controls.typed("search", "Search", placeholder="question or id"),
            **{name: controls.narrow(name, values) for name, values in options.items() if values},
            "show": controls.narrow("show", list(SHOW)),
            "method": controls.choose("method", methods or ["vanilla"]),
        }
    with controls.more_filters("measure", "system", "shown_first", "score_gap"):
        return filters | {
            "measure": controls.narrow(
                "measure", [*MEASURES, REPLIES, VOTES, VOTES_WITH_TEXTS], blank="none"
            ),
            "system": controls.narrow("system", sorted({*options["system_a"], *options["system_b"]})),
            "shown_first": controls.narrow("shown_first", ["a", "b", "both"], blank="both"),
            "score_gap": controls.narrow("score_gap", list("012345")),
        }


def _verdicts(row: Row) -> str:
    orders = [row["a_first"], row["b_first"]]
    judged = " / ".join(outcome or "none" for outcome in orders) if any(orders) else row["balanced"] or "none"
    return f"{row['judge']}: {judged}" + (f", people: {row['people']}" if row["people"] else "")


def _listed(rows: Sequence[Row]) -> dict[str, list[object]]:
    return {
        "question": [row["question"] or row["question_id"] for row in rows],
        "pair": [
            f"{row['system_a']} v {row['system_b']}" + f", {row['part']}" * bool(row["part"]) for row in rows
        ],
        "verdicts": [_verdicts(row) for row in rows],
    }


def show(results: Results) -> None:
    controls.title("Pairs", "What did the judge say in each order?")
    present = results.rows("select distinct judge, system_a, system_b, category from pairwise_scores")
    if not present:
        st.info(PAIRWISE.needs)
        return
    filters = _filters(results, present)
    st.caption(defined(str(filters["method"])))
    left, right = st.columns([1, 2])
    with left:
        opened = listing(results, "pairs", search_pairs(filters), _listed, LIST_COLUMNS)
    if len(opened) == len(PAIR_KEY) + 1:
        right.html(render("pair", **pair_transcript(results, *opened)))
