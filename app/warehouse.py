"""Opens a study's published warehouse. Imports only DuckDB, so that `asch sql` starts quickly."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from app.own_files import OWN_FILES, WAREHOUSE, refuse_links

FILE_NAME = WAREHOUSE
# A view in a file from someone else must reach neither this machine's files nor the network.
NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
CONFINED = NO_EXTENSIONS | {"enable_external_access": False}
LOGS = ("", ".wal", ".wal.checkpoint", ".wal.recovery")  # the endings of a database's files
SIGNS_OF_DAMAGE = (
    "Corrupt",
    "not a valid DuckDB",
    "Could not read enough bytes",
    "Serialization Error",
    "replaying WAL",
)


class DamagedWarehouseError(duckdb.Error):
    pass


def is_damage(error: duckdb.Error) -> bool:
    """DuckDB gives damage the same types as a full disk or a held lock."""
    is_about_a_file = type(error) is duckdb.Error or isinstance(
        error, duckdb.IOException | duckdb.SerializationException | duckdb.FatalException
    )
    return is_about_a_file and any(sign in str(error) for sign in SIGNS_OF_DAMAGE)


def literal(text: str) -> str:
    """`text` as a SQL string."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def attached(
    path: Path, name: str, files: Sequence[str] = (), folders: Sequence[str] = ()
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that can read the database at `path`, and otherwise reach only `files` and `folders`."""
    # duckdb.connect(path) would share one instance per path in this process, and so keep serving
    # a replaced file for as long as any other connection is open.
    with duckdb.connect(config=NO_EXTENSIONS) as connection:
        own = [f"{path}{log}" for log in LOGS]
        for setting, allowed in (("paths", [*own, *files]), ("directories", folders)):
            connection.execute(f"set allowed_{setting} = [{', '.join(map(literal, allowed))}]")
        connection.execute("set enable_external_access = false")
        connection.execute(f"attach {literal(str(path))} as {name} (read_only, type duckdb)")
        yield connection


@contextmanager
def connect(
    study: Path, files: Sequence[str] = (), folders: Sequence[str] = ()
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A read-only connection to the warehouse as it is published now."""
    refuse_links(study / name for name in OWN_FILES)
    try:
        with attached(study.resolve() / FILE_NAME, "warehouse", files, folders) as connection:
            connection.execute("use warehouse")
            yield connection
    except duckdb.Error as error:
        if not is_damage(error):
            raise
        raise DamagedWarehouseError(
            f"{study / FILE_NAME} is damaged. Delete it, and `asch run` makes it again from the stored "
            f"replies. ({error})"
        ) from error
