"""A study's results, as pandas frames and Altair charts."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from app.freshness import staleness
from app.results import open_results
from app.warehouse import connect

if TYPE_CHECKING:
    import altair as alt


class Results:
    """Each table is an attribute, such as `results.effects`. All are read anew, so they follow later runs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with connect(folder) as connection:
            if sentence := staleness(folder, connection):
                warnings.warn(sentence, stacklevel=3)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return self.sql("show tables")["name"].tolist()

    @property
    def charts(self) -> list[str]:
        """The names of the app's charts that this study has rows for."""
        from asch.charts import chart_names

        with open_results(self.folder) as opened:
            return chart_names(opened)

    def sql(self, query: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> pd.DataFrame:
        """The result of a DuckDB query, with `parameters` for its `?` or `$name`. It can change nothing."""
        with connect(self.folder) as connection:
            return connection.execute(query, parameters).df()

    def views(self, chart: str) -> list[dict[str, str]]:
        """The choices that the app's filters offer for a chart. Each can be passed to `chart`."""
        from asch.charts import find_exhibit, views

        with open_results(self.folder) as opened:
            return views(opened, find_exhibit(chart))

    def chart(self, name: str, /, **view: str) -> "alt.TopLevelMixin":
        """One of `charts`, in the first of its `views` that has the values given. Its subtitle says which."""
        from asch.charts import draw, find_exhibit

        with open_results(self.folder) as opened:
            return draw(opened, find_exhibit(name), view)

    def __getitem__(self, table: str) -> pd.DataFrame:
        with connect(self.folder) as connection:  # only one, since it takes longer than most tables do
            if (table,) not in connection.execute("show tables").fetchall():
                raise KeyError(f"There is no table {table!r}. `tables` lists them.")
            return connection.execute("from query_table(?)", ['"' + table.replace('"', '""') + '"']).df()

    def __getattr__(self, table: str) -> pd.DataFrame:
        if table.startswith("_") or table == "folder":  # as pickle and IPython probe for
            raise AttributeError(table)
        try:
            return self[table]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return f"asch.open({str(self.folder)!r})"
