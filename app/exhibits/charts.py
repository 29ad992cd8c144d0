"""Vega-Lite charts of result rows, shared by the app and the report.

Each mark carries the index of its row and the column it shows, so that a click can be traced back.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.display.tables import as_text, bounds, heading, is_share, written
from app.display.vocabulary import COLOURS, CONTEXTS, GREEN, GREY, PALE_VERMILION, SKY, rows_in_order
from app.results import Row

Spec = dict[str, Any]
Chart = Callable[[Sequence[Row]], Spec]
Namer = Callable[[Row], str]

PICK = "pick"
SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down")
STEPS = ("reanswer", "content", "presentation", "total")
ZERO = {"type": "rule", "color": GREY, "strokeDash": [4, 3]}


def label(*columns: str) -> Namer:
    return lambda row: " · ".join(written(name, row[name]) for name in columns if row[name] is not None)


def _mark(rows: Sequence[Row], index: int, column: str, name: str, series: str) -> Row:
    row = rows[index]
    low, high = (row.get(end) for end in bounds(list(row)).get(column, ("", "")))
    n = row.get(f"{column}_n", row.get("n"))
    shown = as_text(row)[column] + ("" if n is None else f", n = {n:,}")
    place = {"row": index, "column": column, "label": name, "series": series}
    return {**place, "value": row[column], "low": low, "high": high, "shown": shown}


def _clickable(mark: Spec, encoding: Spec) -> Spec:
    tooltip = [{"field": name, "title": title} for name, title in (("label", "row"), ("series", "series"))]
    return {
        "mark": {**mark, "cursor": "pointer"},
        "params": [{"name": PICK, "select": {"type": "point", "fields": ["row", "column"]}}],
        "encoding": {**encoding, "tooltip": [*tooltip, {"field": "shown", "title": "value"}]},
    }


def _quantity(name: str, title: str, share: bool = False) -> Spec:
    axis = {"tickCount": 6, "grid": True, "labelFlush": False, **({"format": ".1~%"} if share else {})}
    scale = {"zero": False, "padding": 14, "nice": False}
    return {"field": name, "type": "quantitative", "title": title, "axis": axis, "scale": scale}


def _category(name: str, marks: Sequence[Row]) -> Spec:
    domain = list(dict.fromkeys(mark[name] for mark in marks))
    axis = {"labelLimit": 380, "labelOverlap": False, "labelFlush": False, "ticks": False, "labelPadding": 8}
    return {"field": name, "type": "nominal", "title": None, "scale": {"domain": domain}, "axis": axis}


def _by_series(marks: Sequence[Row]) -> tuple[Spec, Spec]:
    """The colour and shape encodings."""
    names = list(dict.fromkeys(mark["series"] for mark in marks))
    legend = {"orient": "top", "title": None, "symbolOpacity": 1} if any(names) else None
    colour, shape = (
        {"field": "series", "type": "nominal", "legend": legend, "scale": {"domain": names, "range": looks}}
        for looks in ([COLOURS.get(name, GREEN) for name in names], SHAPES[: len(names)])
    )
    return colour, shape


def _chart(marks: Sequence[Row], height: int, *layers: Spec) -> Spec:
    fit = {"type": "fit-x", "contains": "padding"}
    return {"data": {"values": marks}, "height": height, "autosize": fit, "layer": list(layers)}


@dataclass(frozen=True)
class Forest:
    """Estimates with their intervals, a line for each label. `columns` names the series that each gives."""

    name: Namer
    title: str
    columns: Mapping[str, str] = field(default_factory=lambda: {"estimate": ""})
    series: Namer | None = None
    rule: float | None = 0

    def __call__(self, rows: Sequence[Row]) -> Spec:
        marks = [
            _mark(rows, index, column, self.name(row), self.series(row) if self.series else series)
            for index, row in enumerate(rows)
            for column, series in self.columns.items()
            if row[column] is not None
        ]
        colour, shape = _by_series(marks)
        y = _category("label", marks)
        lines, series = len(y["scale"]["domain"]), colour["scale"]["domain"]
        place: Spec = {"y": y}
        height = 26 * lines
        if len(marks) > lines:
            y["scale"] |= {"paddingInner": 0.3, "paddingOuter": 0.15}
            y["axis"] |= {"grid": True, "tickBand": "extent"}
            place["yOffset"] = {"field": "series", "type": "nominal", "scale": {"domain": series}}
            height = (14 + 11 * len(series)) * lines
        x = _quantity("value", self.title, is_share(next(iter(self.columns))))
        whiskers = {**place, "x": {**x, "field": "low"}, "x2": {"field": "high"}, "color": colour}
        points = {**place, "x": x, "color": colour, "shape": shape}
        rule = {"x": {"datum": self.rule, "type": "quantitative"}}
        return _chart(
            marks,
            max(height, 50),
            *([] if self.rule is None else [{"mark": ZERO, "encoding": rule}]),
            {"mark": {"type": "rule", "strokeWidth": 2}, "encoding": whiskers},
            _clickable({"type": "point", "filled": True, "size": 90, "opacity": 1}, points),
        )


def waterfall(rows: Sequence[Row]) -> Spec:
    """In each context the three parts laid end to end, then their total from zero."""
    marks = []
    for context in CONTEXTS:
        reached = 0.0
        steps = {row["component"]: index for index, row in enumerate(rows) if row["context"] == context}
        for step in (step for step in STEPS if step in steps):
            mark = _mark(rows, steps[step], "estimate", f"{context} · {step}", context)
            start = 0.0 if step == "total" else reached
            reached = start + mark["value"]
            moved = {end: start + mark[end] for end in ("value", "low", "high") if mark[end] is not None}
            marks.append({**mark, **moved, "start": start, "total": step == "total"})
    y, x = _category("label", marks), _quantity("value", "change in quality")
    colour, _ = _by_series(marks)
    solid = {"condition": {"test": "datum.total", "value": 1}, "value": 0.55}
    bars = {"y": y, "x": x, "x2": {"field": "start"}, "color": colour, "fillOpacity": solid}
    whiskers = {"y": y, "x": {**x, "field": "low"}, "x2": {"field": "high"}}
    return _chart(
        marks,
        26 * len(marks),
        {"mark": ZERO, "encoding": {"x": {"datum": 0, "type": "quantitative"}}},
        # The tick keeps an effect of exactly zero visible.
        {"mark": {"type": "tick", "thickness": 2}, "encoding": {"y": y, "x": x, "color": colour}},
        _clickable({"type": "bar", "height": {"band": 0.7}}, bars),
        {"mark": {"type": "rule", "color": GREY, "strokeWidth": 1.5}, "encoding": whiskers},
    )


def transitions(rows: Sequence[Row]) -> Spec:
    """Answers counted by arm and change of stance, coloured by their mean change in rating."""
    marks = []
    for index, row in enumerate(rows):
        mark = _mark(rows, index, "rating_change", row["arm"], f"{row['round1_stance']} → {row['stance']}")
        change = "" if mark["value"] is None else f" ({mark['value']:+z.2f})"
        marks.append({**mark, **row, "text": f"{row['answers']:,}{change}"})
    x = _category("series", rows_in_order(marks, ("round1_stance", "stance")))
    x["axis"] |= {
        "orient": "top",
        "labelAngle": 0,
        "labelExpr": "split(replace(datum.label, '→ ', '→|'), '|')",
    }
    x["axis"]["labelPadding"] = 18
    y = _category("label", marks)
    scale = {
        "domain": [-3, 0, 3],
        "range": [PALE_VERMILION, "#F2F2F2", SKY],
        "clamp": True,
        "interpolate": "rgb",
    }
    fill = {
        "condition": {"test": "!isValid(datum.value)", "value": "#F2F2F2"},
        **{"field": "value", "type": "quantitative", "scale": scale, "title": ["change in", "rating"]},
    }
    counts = {"type": "text", "color": "#111111", "fontSize": 11, "cursor": "pointer"}
    cells = _clickable({"type": "rect", "invalid": None, "stroke": GREY, "strokeWidth": 0.3}, {"fill": fill})
    return {
        **_chart(
            marks,
            32 * len(y["scale"]["domain"]),
            cells,
            {"mark": counts, "encoding": {"text": {"field": "text"}}},
        ),
        "encoding": {"x": x, "y": y},
    }


@dataclass(frozen=True)
class Curves:
    """Shares against a numeric column, with a band for each interval."""

    x: str
    title: str
    columns: Mapping[str, str]
    series: Namer | None = None

    def __call__(self, rows: Sequence[Row]) -> Spec:
        marks = [
            _mark(rows, index, column, label(self.x)(row), self.series(row) if self.series else series)
            | {"x": row[self.x]}
            for index, row in enumerate(rows)
            for column, series in self.columns.items()
            if row[column] is not None
        ]
        colour, shape = _by_series(marks)
        x, y = _quantity("x", heading(self.x), is_share(self.x)), _quantity("value", self.title, share=True)
        if not is_share(self.x):
            x["axis"] |= {"tickMinStep": 1, "format": "d"}
        line = {"x": x, "y": y, "color": colour}
        band = {**line, "y": {**y, "field": "low"}, "y2": {"field": "high"}}
        return _chart(
            marks,
            240,
            {"mark": {"type": "area", "opacity": 0.15}, "encoding": band},
            {"mark": "line", "encoding": line},
            _clickable({"type": "point", "filled": True, "size": 70, "opacity": 1}, line | {"shape": shape}),
        )
