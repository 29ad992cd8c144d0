"""Rows on the page: a sortable table, its CSV and its SQL."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow
import streamlit as st

from app.display.tables import bounds, heading, interval, is_share, without_bounds
from app.export import csv_text
from app.results import Row, open_results

LONG_TEXTS = (
    "question",
    "round1_answer",
    "revision",
    "correct_anchor",
    "wrong_anchor",
    "statement",
    "system",
)


def _column(name: str, values: Sequence[object], description: str | None) -> Any:
    # Tooltips are Markdown.
    tooltip = description and re.sub(r"[^\w\s]|_", lambda mark: f"&#{ord(mark[0])};", description)
    if any(isinstance(value, float) for value in values):
        form = "%.1f%%" if is_share(name) else "%.3f"
        return st.column_config.NumberColumn(heading(name), help=tooltip, format=form)
    if any(type(value) is int for value in values):
        return st.column_config.NumberColumn(heading(name), help=tooltip, format="localized")
    return st.column_config.Column(heading(name), help=tooltip, width=280 if name in LONG_TEXTS else None)


def table(
    rows: Sequence[Row],
    key: str,
    descriptions: Mapping[str, str] | None = None,
    on_click: Callable[[Row, str], None] | None = None,
) -> None:
    """Estimates stay numbers, so that they sort. `on_click` gets the row and the estimate's column."""
    cells: dict[str, list[Any]] = {}
    config = {}
    owners = {}
    for name in without_bounds(list(rows[0])):
        values = [row[name] for row in rows]
        cells[name] = [100 * v if is_share(name) and isinstance(v, float) else v for v in values]
        config[name] = _column(name, values, (descriptions or {}).get(name))
        owners[name] = name.removesuffix("_n")
        if name in bounds(list(rows[0])):
            cells[f"{name} interval"] = [interval(row, name) for row in rows]
            config[f"{name} interval"] = st.column_config.Column("interval")
            owners[f"{name} interval"] = name
    wordy = any(isinstance(row.get(name), str) and len(row[name]) > 45 for name in LONG_TEXTS for row in rows)
    event: Any = st.dataframe(
        pyarrow.table(cells),
        column_config=config,
        hide_index=True,
        placeholder="",
        row_height=76 if wordy else 30,
        key=key,
        on_select="rerun" if on_click else "ignore",
        selection_mode="single-cell",
    )
    if on_click and event.selection.cells:
        index, column = event.selection.cells[0]
        on_click(rows[index], owners[column])


def source(folder: Path, name: str, sql: str) -> None:
    """Buttons for a query's CSV, which is made only on a click, and its text."""

    def csv() -> str:
        with open_results(folder) as results:
            result = results.connection.execute(sql)
            return csv_text([column[0] for column in result.description], result.fetchall())

    st.download_button(
        "CSV",
        csv,
        f"{name}.csv",
        "text/csv",
        key=f"csv_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    with st.popover("SQL", type="tertiary", icon=":material/code:", key=f"sql_{name}"):
        st.code(sql, language="sql", wrap_lines=True, width=640)
