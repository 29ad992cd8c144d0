"""How result columns are named and their numbers written, in the app, the report and LaTeX."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

Row = dict[str, Any]

SHARE = re.compile(r"(^|_)(share|rate|accuracy|agreement|advantage)$")
# Intervals beside the usual one: the prefix of their two columns, and their heading.
WIDER = {"worst_": "worst_case", "adjusted_": "adjusted_interval"}


def heading(column: str) -> str:
    return "n" if column.endswith("_n") else column.replace("_", " ").replace("round1", "round 1")


def is_share(column: str) -> bool:
    return SHARE.search(column) is not None


def bounds(columns: Sequence[str]) -> Mapping[str, tuple[str, str]]:
    """Each estimate's low and high column. Queries select them straight after the estimate."""
    return _bounds(tuple(columns))


@lru_cache(maxsize=256)  # every cell of a table asks
def _bounds(columns: tuple[str, ...]) -> Mapping[str, tuple[str, str]]:
    return {
        estimate: (low, high)
        for estimate, low, high in zip(columns, columns[1:], columns[2:], strict=False)
        if low.rpartition("_")[2] == "low" and not low.removesuffix("low").endswith(tuple(WIDER))
    }


def wider_bounds(columns: Sequence[str], estimate: str) -> dict[str, tuple[str, str]]:
    """The low and high column of each wider interval that the estimate has, by the interval's name."""
    if estimate not in (usual := bounds(columns)):
        return {}
    own = usual[estimate][0].removesuffix("low")
    ends = {own + name: (f"{own}{kind}low", f"{own}{kind}high") for kind, name in WIDER.items()}
    return {name: pair for name, pair in ends.items() if pair[0] in columns}


def without_bounds(columns: Sequence[str]) -> list[str]:
    ends = {end for pair in bounds(columns).values() for end in pair}
    return [column for column in columns if column not in ends]


def written(column: str, value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return str(value) if column == "seed" else f"{value:,}"
        case float():
            return f"{value:z.1%}" if is_share(column) else f"{value:z,.3f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
    return str(value)


def _between(column: str, ends: Sequence[object]) -> str:
    return "" if not ends or None in ends else "[{}, {}]".format(*(written(column, end) for end in ends))


def interval(row: Row, column: str) -> str:
    return _between(column, [row[end] for end in bounds(list(row)).get(column, ())])


def with_wider_intervals(rows: Sequence[Row]) -> list[Row]:
    """Each wider interval as one cell, empty where it reads as the usual one, in a column only if needed."""
    columns, shown = list(rows[0]), [dict(row) for row in rows]
    for estimate, usual in bounds(columns).items():
        for name, ends in wider_bounds(columns, estimate).items():
            cells = []
            for row in shown:
                wider = _between(estimate, [row.pop(end) for end in ends])
                cells.append("" if wider == _between(estimate, [row[end] for end in usual]) else wider)
            if any(cells):
                columns.insert(columns.index(ends[0]), name)
                shown = [row | {name: cell} for row, cell in zip(shown, cells, strict=True)]
    return [{name: row[name] for name in columns if name in row} for row in shown]


def as_text(row: Row) -> dict[str, str]:
    """The row's cells as they are printed, each interval beside its estimate."""
    return {
        column: f"{written(column, row[column])} {interval(row, column)}".rstrip()
        for column in without_bounds(list(row))
    }


def is_numeric(rows: Sequence[Row], column: str) -> bool:
    return any(type(row[column]) in (int, float) for row in rows)
