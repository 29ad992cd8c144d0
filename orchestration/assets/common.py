"""What every asset shares: the opened study, and how a table is described."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg

from orchestration.progress import Reporter
from orchestration.warehouse.build_database import BuildDatabase
from orchestration.workspace import Workspace


@dataclass(frozen=True)
class Session:
    workspace: Workspace
    progress: Reporter
    retry_unreadable: bool = False
    in_ui: bool = False


def session_of(context: dg.AssetExecutionContext) -> Session:
    session: Session = context.resources.session
    session.workspace.read_files()
    session.workspace.begin_run(context.run.run_id)
    return session


def table_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(name.split("."))


def table_results(
    context: dg.AssetExecutionContext, database: BuildDatabase, names: Sequence[str]
) -> list[dg.MaterializeResult]:
    stamps, metadata = database.stamps.read(), dict[str, dict[str, Any]]()

    def describe(database: BuildDatabase, name: str) -> None:
        metadata[name] = {"dagster/row_count": (count := database.row_count(name))}
        if count:  # as a table, because Dagster would render a model's text if the preview were Markdown
            records = [dg.TableRecord(row) for row in database.preview(name)]
            metadata[name]["preview"] = dg.MetadataValue.table(records)

    database.in_parallel(dict.fromkeys(names, ()), describe)
    for name in names:
        context.add_asset_metadata(metadata[name], table_key(name))  # a result's own would be stored twice
    return [
        dg.MaterializeResult(table_key(name), data_version=dg.DataVersion(stamps[name])) for name in names
    ]


def warning(
    check: dg.AssetCheckSpec, outcomes: Sequence[tuple[str, bool, str]], if_none: str
) -> dg.AssetCheckResult:
    """A check that stops nothing, from each thing's name, whether it passed, and why not."""
    failed = {name: reason for name, passed, reason in outcomes if not passed}
    return dg.AssetCheckResult(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=bool(outcomes) and not failed,
        severity=dg.AssetCheckSeverity.WARN,
        description=None if outcomes else if_none,
        metadata=failed,
    )
