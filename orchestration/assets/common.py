"""What every asset shares: the opened study, and how a table is described."""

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


def session_of(context: dg.AssetExecutionContext) -> Session:
    session: Session = context.resources.session
    session.workspace.read_files()
    session.workspace.begin_run(context.run.run_id)
    return session


def table_key(name: str) -> dg.AssetKey:
    return dg.AssetKey(name.split("."))


def table_result(database: BuildDatabase, name: str, **options: Any) -> dg.MaterializeResult:
    # A table, because Dagster would render a model's text if the preview were Markdown.
    records = [dg.TableRecord(row) for row in database.preview(name)]
    metadata: dict[str, Any] = {"dagster/row_count": database.row_count(name)}
    if records:
        metadata["preview"] = dg.MetadataValue.table(records)
    return dg.MaterializeResult(asset_key=table_key(name), metadata=metadata, **options)
