"""dbt's macros for SQL that runs outside dbt, so that each formula is written once."""

from duckdb import DuckDBPyConnection
from jinja2 import Environment, StrictUndefined

from dbt_project.sources import PROJECT_FOLDER


def with_macros(sql: str) -> str:
    """Expand the macros in SQL of our own. Those that need dbt's `ref`, `source` or `var` are refused."""
    macros = [path.read_text(encoding="utf-8") for path in sorted(PROJECT_FOLDER.glob("macros/*.sql"))]
    return Environment(undefined=StrictUndefined).from_string("".join([*macros, sql])).render().strip()


def create_warehouse_macros(connection: DuckDBPyConnection) -> None:
    connection.execute(with_macros((PROJECT_FOLDER / "warehouse_macros.sql").read_text(encoding="utf-8")))
