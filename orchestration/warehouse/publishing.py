"""Replace the warehouse in one rename, so that readers only ever see a whole one."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import duckdb

from app import freshness
from app.warehouse import FILE_NAME, literal
from dbt_project.catalog import Table
from dbt_project.rendering import create_warehouse_macros
from orchestration.warehouse.raw_tables import require_complete
from orchestration.warehouse.stamps import StaleError
from orchestration.workspace import Workspace

RUN_TABLES = ("runs", "run_steps")


def require_current(workspace: Workspace) -> None:
    """Raises StaleError unless every table and fit follows from today's study and replies."""
    require_complete(workspace)
    with workspace.build_database() as database:
        if database.stamps.stale_fits(workspace):
            raise StaleError("The fits are older than their input. Materialise them again.")
        database.stamps.require_fresh(workspace.project, workspace.project.nodes)


def publish(workspace: Workspace) -> Path:
    warehouse, unfinished = workspace.folder / FILE_NAME, workspace.private / "publishing.duckdb"
    require_current(workspace)
    with workspace.build_database() as database:
        marts_are_current = database.stamps.hold(database.stamps.of_warehouse(workspace.project, warehouse))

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
            _describe(connection, workspace.project.published_tables())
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
        database.stamps.write(database.stamps.of_warehouse(workspace.project, warehouse))
    return warehouse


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
        for table in workspace.project.published_tables():
            if table not in (*RUN_TABLES, freshness.TABLE):
                database.connection.execute(f'create table published."{table}" as from main."{table}"')
        database.connection.execute("checkpoint published")


def _describe(connection: duckdb.DuckDBPyConnection, tables: Mapping[str, Table]) -> None:
    comments = [f'comment on table "{name}" is {literal(it.description)}' for name, it in tables.items()]
    for name, column in connection.execute("select table_name, column_name from duckdb_columns()").fetchall():
        if name in tables and (text := tables[name].columns.get(column)):
            quoted = column.replace('"', '""')
            comments.append(f'comment on column "{name}"."{quoted}" is {literal(text)}')
    connection.execute(";".join(["begin", *comments, "commit"]))
