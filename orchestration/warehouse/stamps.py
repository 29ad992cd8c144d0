"""What is out of date. A stamp is a hash that changes when a table, a fit or the warehouse must be made anew.

Each step clears its stamps first and sets them last, so a killed step has none.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from generation.errors import RunError

if TYPE_CHECKING:
    from orchestration.warehouse.project import Project
    from orchestration.workspace import Workspace

PACKAGES = Path(__file__).parents[2]
SOURCE_SUFFIXES = {".py", ".sql", ".yml", ".stan", ".j2"}
FIT_INPUTS = {"latent": "int_latent_input", "ranking": "int_ranking_input"}
# Besides these, each raw table (raw.TABLE), fit (fit.NAME) and dbt node has a stamp under its name.
COLLECTED, COLLECTED_BUT_LABELS = "raw.*", "raw.* but labels"
BATCH_SETTINGS, STORE_STATE = "raw.* settings", "raw.* store"
HISTORY = "study.history"
STAMPS_TABLE = "create table if not exists stamps (name varchar primary key, stamp varchar)"


class StaleError(RunError):
    """A step needs a table that is missing or out of date."""


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def code_fingerprint(package: str) -> str:
    """So that an upgrade of Asch rebuilds what the older code made."""
    folder = PACKAGES / package
    sources = sorted(path for path in folder.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    return fingerprint(
        [(str(path.relative_to(folder)), path.read_text(encoding="utf-8")) for path in sources]
    )


def file_identity(path: Path) -> tuple[int, ...] | None:
    """Changes with any write or copy. Unlike the time of modification, an archive cannot set it."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_ctime_ns, status.st_size


def collected_stamps(workspace: "Workspace") -> dict[str, str]:
    """All that the raw tables follow from. Labels are apart, as people may label while a run publishes."""
    code = [
        code_fingerprint(package) for package in ("generation", "orchestration", "dbt_project/models/staging")
    ]
    code.append(duckdb.__version__)  # its hashes may change
    models = [(name, str(model.identity())) for name, model in workspace.models.items()]
    settings = fingerprint(workspace.experiment.settings_fingerprint(), models, workspace.revisions(), code)
    store = workspace.store.state()
    calls = fingerprint(workspace.inputs_fingerprint, settings, store)
    return {
        BATCH_SETTINGS: settings,
        STORE_STATE: store,
        COLLECTED_BUT_LABELS: calls,
        COLLECTED: fingerprint(calls, workspace.labels_fingerprint),
    }


def history_stamp(workspace: "Workspace") -> dict[str, str]:
    """What Dagster last saw to the end. After any other study or replies, its UI shows assets as stale."""
    return {
        HISTORY: fingerprint(collected_stamps(workspace)[COLLECTED_BUT_LABELS], workspace.project.version)
    }


def inputs_key(node: str) -> str:
    """A node's stamp tells its children what it holds. The stamp under this key tells what it was made of."""
    return f"inputs.{node}"


def inputs_stamp(project: "Project", name: str, stamps: Mapping[str, str]) -> str:
    """A Python model may query any table that was built before it, and not only those that it names."""
    node = project.nodes[name]
    is_python = node.compiled and node.compiled.kind == "python"
    read = sorted(project.with_ancestors(node.parents)) if is_python else node.parents
    return fingerprint(node.version, name, [stamps.get(table) for table in read])


class Stamps:
    """Those in the build database, and those that should be there."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def read(self) -> dict[str, str]:
        return dict(self._connection.execute("from stamps where stamp is not null").fetchall())

    def write(self, stamps: Mapping[str, str | None]) -> None:
        self._connection.execute(
            "insert or replace into stamps select unnest(?::varchar[]), unnest(?::varchar[])",
            [list(stamps), list(stamps.values())],
        )

    def clear(self, names: Iterable[str]) -> None:
        self.write(dict.fromkeys(names))

    def hold(self, stamps: Mapping[str, str]) -> bool:
        return stamps.items() <= self.read().items()

    def of_rows(self, query: str) -> str:
        """From a table's content, so that one which comes out the same rebuilds nothing."""
        # Each column's count, because an empty list has the hash of a null.
        sums = "count(*), count(columns(*)), sum(hash(hash(t))), typeof(any_value(t))"
        return fingerprint(self._connection.execute(f"select {sums} from ({query}) as t").fetchall())

    def stale_nodes(self, project: "Project", names: Iterable[str]) -> list[str]:
        """Those of these nodes and their ancestors that a change may reach, parents first."""
        stamps, needed = self.read(), project.with_ancestors(names)
        if missing := sorted(needed - project.nodes.keys() - stamps.keys()):
            raise StaleError(f"{missing[0]} has not been made yet. Materialise the upstream assets first.")
        stale: list[str] = []
        for name, node in project.nodes.items():
            if name in needed and (
                any(parent in stale for parent in node.parents)
                or stamps.get(inputs_key(name)) != inputs_stamp(project, name, stamps)
            ):
                stale.append(name)
        return stale

    def require_fresh(self, project: "Project", names: Iterable[str]) -> None:
        if stale := self.stale_nodes(project, names):
            raise StaleError(
                f"{stale[0]} is out of date or has failed. Materialise the upstream assets first."
            )

    def stale_fits(self, workspace: "Workspace") -> dict[str, str]:
        """The fits whose input has changed, each with the stamp to give it."""
        self.require_fresh(workspace.project, FIT_INPUTS.values())
        stamps, study = self.read(), workspace.study
        settings = (study.seed, study.fit.model_dump(), code_fingerprint("stan"))
        wanted = {name: fingerprint(settings, stamps[table]) for name, table in FIT_INPUTS.items()}
        return {name: stamp for name, stamp in wanted.items() if stamps.get(f"fit.{name}") != stamp}
