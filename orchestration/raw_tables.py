"""Write what the current study asks for into the raw tables: no more, however much the store holds."""

from dbt_project.sources import raw_columns, reset_raw_table
from orchestration.fits import FIT_TABLES
from orchestration.workspace import Workspace


def collected_tables() -> list[str]:
    return [table for table in raw_columns() if table not in FIT_TABLES]


def collect(workspace: Workspace) -> None:
    state, tables = workspace.state(), collected_tables()
    with workspace.build_database() as database:
        if database.stamps().get("collected") == state:
            return
        database.stamp(dict.fromkeys(["collected", "publishable", *(f"raw.{table}" for table in tables)]))
        for table in tables:
            reset_raw_table(database.connection, table)
        for table, rows in workspace.experiment.rows(workspace.models, workspace.runner.recall):
            database.append_rows(table, rows)
        for table, frame in workspace.experiment.inputs.items():
            database.append_frame(table, frame)
        stamps = {f"raw.{table}": database.content_stamp(f"raw.{table}") for table in tables}
        database.stamp(stamps | {"collected": state, "publishable": workspace.state_without_labels()})
