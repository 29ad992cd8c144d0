"""Run dbt inside this process: it starts once for both passes, and a kill leaves nothing behind."""

import os
from pathlib import Path
from typing import Any

from dbt_project.sources import PROJECT_FOLDER
from generation.errors import RunError


def invoke_dbt(
    arguments: list[str], database: Path, manifest: Any = None, project: Path = PROJECT_FOLDER
) -> Any:
    """dbt's own result. Its files go beside the database, never beside the installed code."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    # Settings meant for the user's other dbt projects must not reach this one.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ["ASCH_DATABASE"] = str(database)
    output = str(database.with_name("dbt"))
    places = ["--project-dir", str(project), "--profiles-dir", str(project)]
    places += ["--target-path", output, "--log-path", output]
    quiet = [
        "--no-send-anonymous-usage-stats",
        "--log-level",
        "none",
        "--log-level-file",
        "info",
        "--no-write-json",
    ]
    try:
        outcome = dbtRunner(manifest).invoke([*arguments, "--no-partial-parse", *places, *quiet])
    finally:
        DuckDBConnectionManager.close_all_connections()
    if isinstance(outcome.exception, Exception):
        raise RunError(f"dbt stopped: {outcome.exception}") from outcome.exception
    if outcome.exception:
        raise outcome.exception
    return outcome.result
