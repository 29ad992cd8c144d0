"""Run dbt inside this process: it starts once for both passes, and a kill leaves nothing behind."""

import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dbt_project.sources import PROJECT_FOLDER
from generation.errors import RunError
from orchestration.fingerprints import cached, code_fingerprint, fingerprint


@cache
def _parsed_project() -> bytes:
    """dbt's manifest. Parsing takes seconds, so it is kept for each version of the code.

    It is never kept in a study's folder: a manifest can hold Python, and a study may be someone else's.
    """
    code = fingerprint(
        code_fingerprint("dbt_project"), str(PROJECT_FOLDER), version("dbt-core"), version("dbt-duckdb")
    )
    return cached(
        f"dbt-{code}.msgpack", lambda scratch: _invoke(["parse"], scratch / "build.duckdb", None).to_msgpack()
    )


def load_manifest() -> Any:
    from dbt.contracts.graph.manifest import Manifest

    return Manifest.from_msgpack(_parsed_project())


def invoke_dbt(arguments: list[str], database: Path) -> Any:
    return _invoke(arguments, database, load_manifest())


def _invoke(arguments: list[str], database: Path, manifest: Any) -> Any:
    """dbt's own result. Its files go beside the database, never beside the installed code."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    # Settings meant for the user's other dbt projects must not reach this one.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ["ASCH_DATABASE"] = str(database)
    output = str(database.with_name("dbt"))
    places = ["--project-dir", str(PROJECT_FOLDER), "--profiles-dir", str(PROJECT_FOLDER)]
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
