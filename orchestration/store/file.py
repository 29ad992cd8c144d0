"""Open the store's file, which may be new, missing, damaged or someone else's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import msgspec

from app.own_files import WAREHOUSE
from app.warehouse import CONFINED, attached, connect, is_damage
from generation.errors import RunError

FORMAT_VERSION = 1
SCHEMA = Path(__file__).with_name("store.sql")
# Everything that a database can define. Any of it but a plain table could compute what a query returns.
DEFINITIONS = """
    select 'table', table_name, sql from duckdb_tables() where database_name = $1
    union all select 'view', view_name, '' from duckdb_views() where database_name = $1 and not internal
    union all select 'macro', function_name, '' from duckdb_functions() where database_name = $1
    union all select 'type', type_name, '' from duckdb_types() where database_name = $1 and not internal
    union all select 'index', index_name, '' from duckdb_indexes() where database_name = $1
    union all select 'trigger', trigger_name, '' from duckdb_triggers() where database_name = $1
"""


def open_store(path: Path) -> duckdb.DuckDBPyConnection:
    if not path.exists():
        _create(path)
    with damage_explained(path):
        _verify(path)
        connection = duckdb.connect(path, config=CONFINED | {"memory_limit": "512MB"})
        connection.execute(SCHEMA.with_name("store_session.sql").read_text())
    return connection


def calls_marker(store: Path) -> Path:
    """An empty file that outlives a store which held calls."""
    return store.with_suffix(".used")


def refuse_lost_store(store: Path, study: Path) -> None:
    traces = (calls_marker(store), Path(f"{store}.wal"))
    if not store.exists() and (any(map(Path.exists, traces)) or _published_calls(study)):
        raise RunError(
            f"{store} is missing, and it held this study's replies. {_way_out(store)} Nothing was sent."
        )


@contextmanager
def damage_explained(store: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, msgspec.DecodeError) as error:
        if isinstance(error, duckdb.Error) and not is_damage(error):
            raise
        raise RunError(f"{store} is damaged. {_way_out(store)} ({error})") from error


def _way_out(store: Path) -> str:
    return (
        "Put back a good copy, with its .wal file if it has one. Or, to make and pay for every call again, "
        f"move {store.parent.name} and {WAREHOUSE} out of the study's folder."
    )


def _published_calls(study: Path) -> int:
    with suppress(duckdb.Error), connect(study) as connection:
        return connection.execute("select count(*) from runs where calls > 0").fetchall()[0][0]
    return 0


def _create(path: Path) -> None:
    """Made aside and renamed, so that a kill never leaves a store without its tables."""
    unfinished = path.with_name(f"new-{path.name}")
    for leftover in path.parent.glob(f"{unfinished.name}*"):
        leftover.unlink()
    with duckdb.connect(unfinished) as connection:
        connection.execute(SCHEMA.read_text())
        connection.execute("insert into format values (?)", [FORMAT_VERSION])
    unfinished.replace(path)


def _verify(path: Path) -> None:
    # Asked from another database, where no macro of the store's can stand in for DuckDB's own functions.
    with attached(path, "store") as connection:
        connection.execute(SCHEMA.read_text())
        expected, found = (
            set(connection.execute(DEFINITIONS, [name]).fetchall()) for name in ("memory", "store")
        )
        differing = found - expected or expected - found
        if "format" not in {name for _, name, _ in found ^ expected}:
            [(version,)] = connection.execute("select coalesce(max(version), 0) from store.format").fetchall()
            if version > FORMAT_VERSION:
                raise RunError(
                    f"{path} has store format {version}, written by a newer Asch; "
                    f"this one reads up to {FORMAT_VERSION}. Nothing was changed. Upgrade Asch."
                )
    if differing:
        kind, name, _ = min(differing)
        raise RunError(
            f"{path} is not as Asch writes it: it differs in the {kind} {name!r}, so it was not used. "
            f"{_way_out(path)}"
        )
