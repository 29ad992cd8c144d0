"""dbt's macros for SQL that runs outside dbt, so that each formula is written once."""

from duckdb import DuckDBPyConnection
from jinja2 import DictLoader, Environment, StrictUndefined

from dbt_project.sources import PROJECT_FOLDER
from dbt_project.template_cache import TemplateCache


def with_macros(sql: str) -> str:
    """Expand the macros in SQL of our own. Those that need dbt's `ref`, `source` or `var` are refused."""
    macros = [path.read_text(encoding="utf-8") for path in sorted(PROJECT_FOLDER.glob("macros/*.sql"))]
    loader = DictLoader({"sql": "".join([*macros, sql])})
    templates = Environment(loader=loader, undefined=StrictUndefined, bytecode_cache=TemplateCache())
    return templates.get_template("sql").render().strip()


def create_warehouse_macros(connection: DuckDBPyConnection) -> None:
    connection.execute(with_macros((PROJECT_FOLDER / "warehouse_macros.sql").read_text(encoding="utf-8")))
