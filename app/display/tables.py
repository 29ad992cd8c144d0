"""How result columns are named and their numbers written, in the app, the report and LaTeX."""

import re
from collections.abc import Sequence
from datetime import datetime

from app.results import Row

SHARE = re.compile(r"(^|_)(share|rate|accuracy|agreement|advantage)$")


def heading(column: str) -> str:
    return "n" if column.endswith("_n") else column.replace("_", " ").replace("round1", "round 1")


def is_share(column: str) -> bool:
    return SHARE.search(column) is not None


def bounds(columns: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each estimate's low and high column. Queries select them straight after the estimate."""
    return {
        estimate: (low, high)
        for estimate, low, high in zip(columns, columns[1:], columns[2:], strict=False)
        if low.rpartition("_")[2] == "low"
    }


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


def interval(row: Row, column: str) -> str:
    ends = [row[end] for end in bounds(list(row)).get(column, ())]
    return "" if not ends or None in ends else "[{}, {}]".format(*(written(column, end) for end in ends))


def as_text(row: Row) -> dict[str, str]:
    """The row's cells as they are printed, each interval beside its estimate."""
    return {
        column: f"{written(column, row[column])} {interval(row, column)}".rstrip()
        for column in without_bounds(list(row))
    }


def is_numeric(rows: Sequence[Row], column: str) -> bool:
    return any(type(row[column]) in (int, float) for row in rows)
