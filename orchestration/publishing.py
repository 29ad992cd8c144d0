"""Replace the warehouse in one rename, so that readers only ever see a whole one."""

import os
import shutil
from pathlib import Path

import duckdb

from app import freshness
from app.warehouse import FILE_NAME, literal
from dbt_project.catalog import published_tables
from dbt_project.rendering import create_warehouse_macros
from orchestration.dbt_graph import StaleError, dbt_graph, require_fresh
from orchestration.fingerprints import fingerprint
from orchestration.fits import stale_fits
from orchestration.raw_tables import require_complete
from orchestration.seals import file_identity
from orchestration.workspace import Workspace

RUN_TABLES = ("runs", "run_steps")


def current_stamps(workspace: Workspace) -> dict[str, str]:
    """Raises StaleError unless every table and fit follows from today's study and replies."""
    require_complete(workspace)
    with workspace.build_database() as database:
        stamps = database.stamps()
        if stale_fits(workspace, database):
            raise StaleError("The fits are older than their input. Materialise them again.")
        require_fresh(stamps, dbt_graph())
    return stamps


def publish(workspace: Workspace) -> Path:
    warehouse, unfinished = workspace.folder / FILE_NAME, workspace.private / "publishing.duckdb"
    stamps = current_stamps(workspace)
    content = [stamps[name] for name in dbt_graph()]
    marts_are_current = warehouse.exists() and stamps.get("warehouse") == _stamp(warehouse, content)

    _remove(unfinished)
    try:
        if marts_are_current:
            shutil.copyfile(warehouse, unfinished)
        else:
            _copy_marts(workspace, unfinished)
        workspace.store.note_run_time()
        with duckdb.connect(unfinished) as connection:
            for table in RUN_TABLES:
                connection.register("recorded", workspace.store.table(f"published_{table}"))
                connection.execute(f"create or replace table {table} as from recorded")
            freshness.record(connection, workspace.files)
            _describe(connection)
            create_warehouse_macros(connection)
            connection.execute("checkpoint")  # unlike closing, this reports a full disk
        with unfinished.open("rb") as file:
            os.fsync(file.fileno())
        unfinished.chmod(unfinished.stat().st_mode & 0o444)
        _remove_logs(warehouse)  # a reader would apply them to the new file
        unfinished.replace(warehouse)
    finally:
        _remove(unfinished)
    with workspace.build_database() as database:
        database.stamp({"warehouse": _stamp(warehouse, content)})
    return warehouse


def _stamp(warehouse: Path, content: list[str]) -> str:
    return fingerprint(content, file_identity(warehouse))


def _remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    _remove_logs(database)


def _remove_logs(database: Path) -> None:
    for log in database.parent.glob(f"{database.name}.wal*"):
        log.unlink()


def _copy_marts(workspace: Workspace, target: Path) -> None:
    with workspace.build_database() as database:
        # An older file format, because R's and other clients lag behind DuckDB's releases.
        database.connection.execute(f"attach {literal(str(target))} as published (storage_version 'v1.2.0')")
        for table in published_tables():
            if table not in (*RUN_TABLES, freshness.TABLE):
                database.connection.execute(f"create table published.{table} as from main.{table}")
        database.connection.execute("checkpoint published")


def _describe(connection: duckdb.DuckDBPyConnection) -> None:
    comments = []
    for name, table in published_tables().items():
        comments.append(f"comment on table {name} is {literal(table.description)}")
        comments += [
            f'comment on column {name}."{column}" is {literal(text)}'
            for column, text in table.columns.items()
        ]
    connection.execute(";".join(["begin", *comments, "commit"]))
