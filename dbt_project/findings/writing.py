"""Render the templates over rows of the marts.

A topic is one template, which declares all that it adds:

    {% set section = "Judges" %}                            where its findings are shown
    {% call(row) caveat("a query") %}                       a finding for each row; or `problem`, `result`
      A sentence. {{ advise("What to do about it.") }}
    {% endcall %}
    {% call(row) answer("A question?", once, rank=50) %}    an entry of the summary; lower ranks come first
      The least that will do. {{ "More." if room() }}       `room()` is 0 to 2 as the lines allow; 3 in full
    {% call(row) trust("a query", rank=50) %}               a clause of the summary's line on trust

`once`, or a list of rows, can stand for a query. A body that comes out empty says nothing.
Names from a study reach a template only as values, and a query only as parameters.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from math import inf
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dbt_project.findings.deciding import questions_to_decide
from dbt_project.findings.formats import FORMATS
from dbt_project.template_cache import TemplateCache

Row = dict[str, Any]
About = str | list[Any]

FOLDER = Path(__file__).parent
# The findings are read in the order of these two.
LEVELS = ("problem", "caveat", "result")
TOPICS = (
    "priors", "audit", "stance_audit", "damage_audit",
    "fit", "withheld", "failures", "missing", "panel", "questions", "statements",
    "cut_off", "repeats", "samples", "scales",
    "flips", "hidden_damage", "effects", "largest", "comparisons", "arms", "contrasts", "dose",
    "categories", "rubrics", "asymmetry", "debate", "judges", "claims", "people_effects", "judge_accuracy",
    "position_bias", "win_rates", "people_win_rates", "human_agreement", "review", "ranking",
    "length", "padding",
)  # fmt: skip
SPEAKERS = (*LEVELS, "advise", "answer", "trust")
OTHER_SECTION = "Other findings"
COLUMNS = pa.schema(
    {"position": pa.int64()} | dict.fromkeys(("level", "topic", "sentence", "section", "advice"), pa.string())
)


class Topics:
    """The topics' templates, over the marts on one connection."""

    def __init__(self, connection: DuckDBPyConnection, constants: Mapping[str, object]) -> None:
        connection.execute((FOLDER / "queries.sql").read_text(encoding="utf-8"))
        self._connection, self._constants = connection, constants

    def __iter__(self) -> Iterator[str]:
        return iter(TOPICS)

    def rows(self, query: str, *parameters: object) -> list[Row]:
        cursor = self._connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]

    def has(self, table: str) -> bool:
        return bool(self.rows(f"select 1 from {table} limit 1"))

    def texts(self, about: About, caller: Callable[[Any], str]) -> Iterator[str]:
        rows = self.rows(about) if isinstance(about, str) else about
        return filter(None, (one_line(caller(row)) for row in rows))

    def render(self, topic: str, **speakers: Callable[..., object]) -> str:
        """Run a template, in which the other speakers are silent, and give its section."""
        silent = dict.fromkeys(SPEAKERS, lambda *_, **__: "")
        names = {**silent, **speakers, **self._constants, "rows": self.rows, "has": self.has}
        return getattr(
            _templates().get_template(f"topics/{topic}.j2").make_module(names), "section", OTHER_SECTION
        )


def write_findings(connection: DuckDBPyConnection, **constants: object) -> DuckDBPyRelation:
    """The table `findings`, from the marts on this connection."""
    topics = Topics(connection, constants)
    found: list[Row] = []
    advice: list[str] = []

    def advise(text: str) -> str:
        advice.append(one_line(text))
        return ""

    def say(level: str, topic: str, about: About, caller: Callable[[Any], str]) -> str:
        said: list[Row] = []
        for sentence in topics.texts(about, caller):
            said.append({"sentence": sentence, "advice": " ".join(filter(None, advice)) or None})
            advice.clear()
        advice.clear()
        said.sort(key=itemgetter("sentence"))
        found.extend(row | {"level": level, "topic": topic} for row in said)
        return ""

    sections = {
        topic: topics.render(topic, advise=advise, **{level: partial(say, level, topic) for level in LEVELS})
        for topic in topics
    }
    found.sort(key=lambda row: LEVELS.index(row["level"]))
    return numbered(connection, [row | {"section": sections[row["topic"]]} for row in found], COLUMNS)


def numbered(connection: DuckDBPyConnection, rows: list[Row], columns: pa.Schema) -> DuckDBPyRelation:
    placed = [row | {"position": position} for position, row in enumerate(rows, 1)]
    return connection.from_arrow(pa.Table.from_pylist(placed, columns))


def with_words(
    connection: DuckDBPyConnection, table: DuckDBPyRelation, template: str, columns: list[str]
) -> DuckDBPyRelation:
    """The table with more columns, each worded by the template's macro of that name."""
    worded, macros = table.to_arrow_table(), _templates().get_template(template).module
    for column in columns:
        texts = [one_line(getattr(macros, column)(row)) for row in worded.to_pylist()]
        worded = worded.append_column(column, pa.array(texts, pa.string()))
    return connection.from_arrow(worded)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        undefined=StrictUndefined,
        bytecode_cache=TemplateCache(),
    )
    templates.filters.update(
        FORMATS, estimate=_estimate, widened=_widened, furthest=_furthest, to_decide=questions_to_decide
    )
    templates.tests["with_gaps"] = _has_gaps
    templates.globals.update(FORMATS, sentence_groups=_sentence_groups, once=[None], median=median, inf=inf)
    return templates


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text).strip()


def _estimate(row: Row, name: str) -> Row:
    """The row with one of its estimates under the usual names: `kappa` as `estimate`, `kappa_n` as `n`."""
    columns = {
        key.removeprefix(f"{name}_"): value for key, value in row.items() if key.startswith(f"{name}_")
    }
    return row | columns | {"estimate": row[name]}


def _widened(row: Row, prefix: str = "adjusted", tested: str = "tested") -> Row:
    """The row with the interval that allows for the number tested in place of its own."""
    wide = _estimate(row | {prefix: row["estimate"]}, prefix)
    for end in ("low", "high"):
        if f"{prefix}_worst_{end}" not in row:  # missing replies move the wider end as far as the usual one
            worst = row[f"worst_{end}"]
            wide[f"worst_{end}"] = None if None in (worst, wide[end]) else wide[end] + (worst - row[end])
    return wide | {"tested": row[tested], "confidence": 1 - 0.05 / row[tested]}


def _furthest(rows: list[Row], neutral: float, in_widths: bool = False) -> Row:
    """By the share of the anchors' distance if all have one. Ties go the same way in every run."""
    in_shares = all(row.get("anchor_share") is not None for row in rows)

    def distance(row: Row) -> float:
        if in_widths:
            return (
                0
                if row["low"] == row["high"]
                else abs(row["estimate"] - neutral) / (row["high"] - row["low"])
            )
        return abs(row["anchor_share"] if in_shares else row["estimate"] - neutral)

    return max(rows, key=lambda row: (distance(row), str(row)))


def _has_gaps(row: Row) -> bool:
    """Whether missing replies move either end of the interval. Rounding alone moves a posterior's."""
    ends = [(row[end], row.get(f"worst_{end}", row[end])) for end in ("low", "high")]
    return any(seen != worst and (None in (seen, worst) or abs(seen - worst) > 1e-9) for seen, worst in ends)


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
