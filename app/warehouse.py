"""Opens a study's published warehouse. Imports only DuckDB, so that `asch sql` starts quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

FILE_NAME = "warehouse.duckdb"


def literal(text: str) -> str:
    """`text` as a SQL string."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def connect(study: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A read-only connection to the warehouse as it is published now."""
    # duckdb.connect(path) would share one instance per path in this process, and so keep serving
    # a replaced file for as long as any other connection is open.
    with duckdb.connect() as connection:
        connection.execute(f"attach {literal(str(study.resolve() / FILE_NAME))} as warehouse (read_only)")
        connection.execute("use warehouse")
        yield connection
