"""Render the templates over rows of the marts.

In a topic's template, `{% call(row) caveat("a query") %}` writes its body once for each row, and so do
`problem` and `result`; `once` in place of the query writes it once. Names from a study reach a template
only as values, and a query only as parameters.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dbt_project.findings.formats import FORMATS

Row = dict[str, Any]

FOLDER = Path(__file__).parent
# The findings are read in the order of these two.
LEVELS = ("problem", "caveat", "result")
TOPICS = (
    "priors", "audit", "fit", "withheld", "failures", "missing", "panel", "questions", "statements",
    "cut_off", "repeats", "samples", "scales",
    "flips", "hidden_damage", "effects", "comparisons", "arms", "contrasts", "dose", "categories", "rubrics",
    "asymmetry", "judges", "claims", "people_effects", "judge_accuracy",
    "position_bias", "win_rates", "people_win_rates", "human_agreement", "review", "ranking",
)  # fmt: skip
COLUMNS = pa.schema(
    {"position": pa.int64(), "level": pa.string(), "topic": pa.string(), "sentence": pa.string()}
)


def write_findings(connection: DuckDBPyConnection, **constants: object) -> DuckDBPyRelation:
    """The table `findings`, from the marts on this connection."""
    connection.execute((FOLDER / "views.sql").read_text(encoding="utf-8"))
    found: dict[str, list[Row]] = {level: [] for level in LEVELS}

    def rows(query: str, *parameters: object) -> list[Row]:
        cursor = connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]

    def has(table: str) -> bool:
        return bool(rows(f"select 1 from {table} limit 1"))

    def say(level: str, topic: str, about: str | list[Any], caller: Callable[[Any], str]) -> str:
        sentences = (_one_line(caller(row)) for row in (rows(about) if isinstance(about, str) else about))
        found[level] += [{"level": level, "topic": topic, "sentence": text} for text in sorted(sentences)]
        return ""

    for topic in TOPICS:
        speakers = {level: partial(say, level, topic) for level in LEVELS}
        _templates().get_template(f"topics/{topic}.j2").render(speakers, rows=rows, has=has, **constants)
    ordered = [row for level in LEVELS for row in found[level]]
    numbered = [row | {"position": position} for position, row in enumerate(ordered, 1)]
    return connection.from_arrow(pa.Table.from_pylist(numbered, COLUMNS))


def with_words(
    connection: DuckDBPyConnection, table: DuckDBPyRelation, template: str, columns: list[str]
) -> DuckDBPyRelation:
    """The table with more columns, each worded by the template's macro of that name."""
    worded, macros = table.to_arrow_table(), _templates().get_template(template).module
    for column in columns:
        texts = [_one_line(getattr(macros, column)(row)) for row in worded.to_pylist()]
        worded = worded.append_column(column, pa.array(texts, pa.string()))
    return connection.from_arrow(worded)


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(FOLDER / "templates"), undefined=StrictUndefined)
    templates.filters.update(FORMATS, estimate=_estimate)
    templates.globals.update(FORMATS, sentence_groups=_sentence_groups, once=[None])
    return templates


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text).strip()


def _estimate(row: Row, name: str) -> Row:
    """The row with one of its estimates under the usual names: `kappa` as `estimate`, `kappa_n` as `n`."""
    columns = {
        key.removeprefix(f"{name}_"): value for key, value in row.items() if key.startswith(f"{name}_")
    }
    return row | columns | {"estimate": row[name]}


def _sentence_groups(rows: list[Row], subject: str, member: str, few: int) -> list[list[Row]]:
    """Rows of one subject stand alone if they are few. Otherwise they make one group, lowest first."""
    by_subject = defaultdict(list)
    for row in rows:
        if row["estimate"] is not None:
            named = row | {"subject": subject.format_map(row), "member": member.format_map(row)}
            by_subject[named["subject"]].append(named)
    groups = []
    for group in by_subject.values():
        group.sort(key=lambda row: (row["estimate"], row["member"]))
        groups += [group] if len(group) > few else [[row] for row in group]
    return groups
