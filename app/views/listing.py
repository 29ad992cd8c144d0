"""The list beside a transcript: one page of a search's results, one of which is open."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow
import streamlit as st

from app.results import Results, Row
from app.search.answers import Search
from app.views import controls, grid

PAGE_SIZE = 100
ROW_HEIGHT = 68  # Streamlit wraps text only in tall rows.


def _turn_page(widget: str) -> None:
    st.query_params.pop("open", None)
    st.query_params["page"] = st.session_state[widget]


def listing(
    results: Results,
    name: str,
    search: Search,
    key: Sequence[str],
    cells: Callable[[Sequence[Row]], Mapping[str, Sequence[object]]],
    config: Mapping[str, Any],
) -> list[str]:
    """The key of the open result: the one in the URL, or else the first. `cells` gives the list's columns."""
    sql = search.sql
    results.connection.execute(f"create or replace temp table found as {search.matches}")
    total = results.values("select count(*) from found")[0]
    pages = max(1, math.ceil(total / PAGE_SIZE))
    page = controls.place("page", pages) or 1
    rows = results.rows(
        f"from found order by {search.order} limit {PAGE_SIZE} offset {(page - 1) * PAGE_SIZE}"
    )
    keys = [[str(row[column]) for column in key if column in row] for row in rows]
    opened = st.query_params.get_all("open") or next(iter(keys), [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{total:,} found**", width="stretch")
        grid.source(results.folder, name, sql)
    if not rows:
        st.info("Nothing matches these filters.")
        return opened
    widget = f"results_{hash((sql, page))}"

    def open_clicked() -> None:
        for index, _ in st.session_state[widget].selection.cells:
            st.query_params["open"] = keys[index]

    st.dataframe(
        pyarrow.table({"open": ["●" if each == opened else "" for each in keys], **cells(rows)}),
        column_config={"open": st.column_config.Column("", width=24), **config},
        hide_index=True,
        placeholder="",
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * min(8, len(rows)) + 38,
        key=widget,
        on_select=open_clicked,
        selection_mode="single-cell",
    )
    if pages > 1:
        pager = f"{widget}_page"
        st.pagination(
            pages, default=page, key=pager, on_change=_turn_page, args=(pager,), max_visible_pages=5
        )
    return opened
