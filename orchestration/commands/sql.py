"""`asch sql`: query the published warehouse."""

import json
import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import duckdb

from app.export import csv_text
from app.freshness import warn_if_stale
from app.warehouse import DamagedWarehouseError, connect
from generation.errors import InputError
from orchestration.commands.query_files import query_files

MOST_TABLE_ROWS = 200
# Other settings can name a file to log to.
LOCK_SETTINGS = "set allowed_configs = ['threads', 'memory_limit', 'TimeZone']; set lock_configuration = true"
LIST_TABLES = """
    select table_name as "table", estimated_size as rows, comment as description
    from duckdb_tables() order by table_name
"""


def print_query(study: Path, query: str | None, output_format: str) -> None:
    try:
        with connect(study, *query_files(query or "")) as connection:
            connection.execute(LOCK_SETTINGS)
            warn_if_stale(study, connection)
            result = connection.execute(query or LIST_TABLES)
            if result is None or not result.description:
                raise InputError("The query is empty. Leave it out to list the tables.")
            columns = [column[0] for column in result.description]
            rows = result.fetchmany(MOST_TABLE_ROWS + 1) if output_format == "table" else result.fetchall()
    except DamagedWarehouseError:
        raise
    except duckdb.PermissionException as error:
        raise InputError(
            f"A query may read the files that it names in quotes, and write new ones. {error}"
        ) from error
    except duckdb.Error as error:
        raise InputError(f"The query failed: {error}") from error
    if output_format == "table":
        _print_table(columns, rows)
    elif output_format == "csv":
        sys.stdout.write(csv_text(columns, rows))
    else:
        if len(set(columns)) < len(columns):
            raise InputError(
                "Two columns of the query have one name, and JSON would lose one. Rename it with AS."
            )
        objects = [_json_value(dict(zip(columns, row, strict=True))) for row in rows]
        print(json.dumps(objects, default=str))


def _json_value(value: object) -> object:
    """JSON has neither NaN nor decimals."""
    if isinstance(value, dict):
        return {key: _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Column, Table

    from orchestration.commands.terminal import console, printable

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
        return "" if value is None else printable(str(value))

    table = Table(*(Column(printable(name), overflow="fold") for name in columns), box=box.SIMPLE_HEAD)
    for row in rows[:MOST_TABLE_ROWS]:
        table.add_row(*map(cell, row))
    output = console()
    if not output.is_terminal:
        output.width = 10_000  # a pipe has no width to fold to
    output.print(table, soft_wrap=False)
    if len(rows) > MOST_TABLE_ROWS:
        output.print(f"Only the first {MOST_TABLE_ROWS} rows are shown. --format csv or json gives them all.")
