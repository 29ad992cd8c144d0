"""dbt's models and tests with their dependencies, and which of them are out of date."""

from collections.abc import Iterable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import msgspec

from generation.errors import RunError
from orchestration.fingerprints import cached, code_fingerprint, fingerprint
from orchestration.warehouse.dbt_runner import load_manifest


class StaleError(RunError):
    """A step needs a table that is missing or out of date."""


class Node(msgspec.Struct, frozen=True):
    is_test: bool
    parents: tuple[str, ...]  # a raw table is named raw.TABLE
    description: str
    group: str
    columns: dict[str, str]
    sql: str


@cache
def dbt_graph() -> dict[str, Node]:
    """Parents before children. Kept in the cache, so that a run with nothing to do never imports dbt."""
    code = fingerprint(code_fingerprint("dbt_project"), Path(__file__).read_text(encoding="utf-8"))
    saved = cached(f"dbt-graph-{code}.json", lambda _: msgspec.json.encode(_read_manifest()))
    return msgspec.json.decode(saved, type=dict[str, Node])


def _read_manifest() -> dict[str, Node]:
    manifest = load_manifest()
    names = {key: f"raw.{source.name}" for key, source in manifest.sources.items()}
    names |= {key: node.name for key, node in manifest.nodes.items()}

    def parents(key: str) -> set[str]:
        """An ephemeral model is only a piece of its children's SQL, so they inherit its parents."""
        found: set[str] = set()
        for parent in manifest.nodes[key].depends_on.nodes:
            is_inlined = parent in manifest.nodes and manifest.nodes[parent].is_ephemeral
            found |= parents(parent) if is_inlined else {names[parent]}
        return found

    nodes = {
        node.name: Node(
            is_test=node.resource_type == "test",
            parents=tuple(sorted(parents(key))),
            description=node.description,
            group=Path(node.original_file_path).parent.name,
            columns={name: column.description for name, column in node.columns.items()},
            sql=node.raw_code,
        )
        for key, node in manifest.nodes.items()
        if not node.is_ephemeral
    }
    order = TopologicalSorter({name: nodes[name].parents for name in sorted(nodes)}).static_order()
    return {name: nodes[name] for name in order if name in nodes}


def with_ancestors(names: Iterable[str]) -> set[str]:
    found = set(names)
    for name, node in reversed(dbt_graph().items()):
        if name in found:
            found.update(node.parents)
    return found


def stale_nodes(stamps: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """Those of these nodes and their ancestors that must be built, each with the stamp that it should get."""
    needed, graph = with_ancestors(names), dbt_graph()
    wanted = {name: stamps.get(name, "") for name in needed - set(graph)}
    if missing := sorted(name for name, stamp in wanted.items() if not stamp):
        raise StaleError(f"{missing[0]} has not been made yet. Materialise the upstream assets first.")
    for name, node in graph.items():
        if name in needed:
            wanted[name] = fingerprint(
                code_fingerprint("dbt_project"), name, [wanted[p] for p in node.parents]
            )
    return {name: stamp for name, stamp in wanted.items() if stamps.get(name) != stamp}


def require_fresh(stamps: Mapping[str, str], names: Iterable[str]) -> None:
    if stale := stale_nodes(stamps, names):
        raise StaleError(
            f"{next(iter(stale))} is out of date or has failed. Materialise the upstream assets first."
        )
