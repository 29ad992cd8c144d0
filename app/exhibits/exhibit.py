"""An exhibit is one table of the warehouse with its caption, its chart and where its numbers lead."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from app.design import Design
from app.display.tables import WIDER
from app.exhibits.charts import Chart
from app.exhibits.links import Click, Link
from app.results import Results, Row, equals, where

CELL = ("dataset", "generator")
WORST_CASE = "worst_low, worst_high"
OWN_ARM = "arm in (select arm from arms where not from_paper)"
OWN_CONTRAST = "component in (select component from contrasts where not from_paper)"
FURTHER_RUBRIC = "scale in (select scale from rubrics where rubric != 'quality')"
MISSING_REPLIES = " A worst case, a thin line in a chart, is the range that missing replies could hide."


@dataclass(frozen=True)
class Part:
    """A part of a study that may be absent altogether."""

    table: str
    needs: str

    def is_in(self, results: Results) -> bool:
        return bool(results.values(f"select 1 from {self.table} limit 1"))


CONFORMITY = Part(
    "questions",
    "This study has no conformity experiment. Add a `[conformity]` section, or `ratings` under `[imports]`, "
    "to study.toml.",
)
PAIRWISE = Part(
    "pairwise_scores",
    "This study has no pairwise judgments. Add a `[pairwise]` section, or `verdicts` under `[imports]`, "
    "to study.toml.",
)


def main(column: str) -> str:
    """A table's main estimate with its interval and n."""
    return f"{column}, low, high, n"


def also(column: str) -> str:
    """A further estimate with its own interval and n."""
    return f"{column}, {column}_low, {column}_high, {column}_n"


def worst_case(column: str) -> str:
    """The range of a further estimate, whatever the missing replies were."""
    return f"{column}_worst_low, {column}_worst_high"


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    title: str
    caption: str
    """May name a column of `thresholds` in braces."""
    table: str
    keys: Sequence[str] = ()
    values: Sequence[str]
    needs: str
    """What to add to the study when there are no rows, in Markdown."""
    per: Sequence[str] = ()
    """The keys that one view holds fixed: filters in the app, a figure each in the report."""
    condition: str = ""
    drawn: str = ""
    """A condition on the views that the report draws, where all would be too many. Its tables hold all."""
    ranking: str = ""
    """An `order by ... limit` clause that replaces the order of the keys."""
    texts: str = ""
    """A query over the rows, named `picked`, that adds long texts once the rows are few."""
    chart: Chart | None = None
    opens: Callable[[Click], Link | None] | None = None

    @property
    def name(self) -> str:
        return "_".join("".join(c if c.isalnum() else " " for c in self.title.lower()).split())

    def sql(self, chosen: Mapping[str, str]) -> str:
        columns = textwrap.fill(", ".join([*self.keys, *self.values]), 62, subsequent_indent="  ")
        filters = where(self.condition, *equals({name: chosen.get(name) for name in self.per}))
        order = self.ranking or f"order by {', '.join(self.keys)}"
        sql = "\n".join(filter(None, [f"select {columns}", f"from {self.table}", filters, order]))
        if not self.texts:
            return sql
        return f"with picked as (\n{textwrap.indent(sql, '  ')}\n)\n{textwrap.dedent(self.texts).strip()}"

    def rows(self, results: Results, chosen: Mapping[str, str]) -> list[Row]:
        rows = results.rows(self.sql(chosen))
        return rows if self.ranking else results.design.rows_in_order(rows, self.keys)

    def views(self, results: Results, condition: str = "") -> list[Row]:
        """Every combination of the `per` columns that has rows."""
        if not self.per:
            return []
        conditions = where(self.condition, condition and f"({condition})")
        return results.rows(f"select distinct {', '.join(self.per)} from {self.table} {conditions}")

    def described(self, design: Design, shown: Row) -> str:
        """The caption, for a table of which `shown` is a row as it is printed."""
        has_worst_case = any(column.endswith(WIDER["worst_"]) for column in shown)
        return self.caption.format_map(design.thresholds) + MISSING_REPLIES * has_worst_case


@dataclass(frozen=True)
class Topic:
    """A page of exhibits, by tab."""

    title: str
    question: str
    tabs: Mapping[str, Sequence[Exhibit]]
    part: Part | None = None
