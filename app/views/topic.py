"""Draws exhibits: their filters, then each chart or table, with clicks that lead to transcripts."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from app.display.tables import with_wider_intervals
from app.exhibits.charts import PICK
from app.exhibits.exhibit import Exhibit, Topic
from app.exhibits.links import Click
from app.results import Results, Row
from app.views import controls, grid


def filters(results: Results, exhibits: Sequence[Exhibit]) -> dict[str, str]:
    """A select box for each key that the exhibits hold fixed, offering only what has rows."""
    views = [view for exhibit in exhibits for view in exhibit.views(results)]
    chosen = {}
    with st.container(horizontal=True):
        for name in dict.fromkeys(name for exhibit in exhibits for name in exhibit.per):
            offered = results.design.views_in_order((view for view in views if name in view), [name])
            if options := list(dict.fromkeys(view[name] for view in offered)):
                chosen[name] = controls.choose(name, options)
                views = [view for view in views if view.get(name, chosen[name]) == chosen[name]]
    return chosen


def exhibit(results: Results, shown: Exhibit, chosen: Mapping[str, str]) -> None:
    rows = shown.rows(results, chosen)
    as_table = shown.chart is None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(shown.title, anchor=False)
        if rows and shown.chart:
            as_table = st.toggle("Table", key=f"toggle_{shown.name}")
        if rows:
            grid.source(results.folder, shown.name, shown.sql(chosen))
    if not rows:
        st.info("Nothing for this choice of filters." if shown.views(results) else shown.needs)
        if shown.chart and results.values("select 1 from withheld limit 1"):
            st.caption("This study also has withheld estimates: see Failed on the Run page.")
        return

    fixed = {name: rows[0][name] for name in shown.per}

    def open_behind(row: Row, column: str) -> None:
        if shown.opens and (link := shown.opens(Click(fixed | row, column, results.design))):
            controls.follow(link, fixed)

    hint = f" Click a {'row' if as_table else 'mark'} for its transcripts." if shown.opens else ""
    printed = with_wider_intervals(rows)
    st.caption(shown.described(results.design, printed[0]) + hint)
    if shown.chart is None or as_table:
        descriptions = {
            name: text for (table, name), text in results.descriptions.items() if table == shown.table
        }
        visible = [{name: value for name, value in row.items() if name not in shown.per} for row in printed]
        grid.table(visible, f"table_{shown.name}", descriptions, open_behind if shown.opens else None)
        return
    spec = shown.chart(rows, results.design)
    event: Any = st.vega_lite_chart(spec, key=f"chart_{shown.name}", on_select="rerun", alt=shown.title)
    for mark in event.selection.get(PICK, []):
        open_behind(rows[mark["row"]], mark["column"])


def exhibits(results: Results, shown: Sequence[Exhibit]) -> None:
    """The filters stand just above the first exhibit that they apply to."""
    chosen = None
    for each in shown:
        if each.per and chosen is None:
            chosen = filters(results, shown)
        exhibit(results, each, chosen or {})


def show(results: Results, topic: Topic) -> None:
    controls.title(topic.title, topic.question)
    if topic.part and not topic.part.is_in(results):
        st.info(topic.part.needs)
        return
    exhibits(results, topic.tabs[controls.tab(list(topic.tabs))])
