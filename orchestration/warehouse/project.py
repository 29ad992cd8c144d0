"""A study's dbt project: Asch's models and tests, and the study's own, with their dependencies."""

import json
import re
import shutil
from collections.abc import Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import yaml

from app.own_models import MODELS, TESTS, own_files
from dbt_project.catalog import Table, published_tables
from dbt_project.sources import PROJECT_FOLDER
from generation.errors import InputError, RunError
from orchestration.trust.folders import cached
from orchestration.warehouse.dbt_runner import invoke_dbt
from orchestration.warehouse.stamps import code_fingerprint, fingerprint

BUILT_IN = "asch"  # the folder of Asch's part, so that the study's files keep their paths in dbt's messages
OWN_GROUP = "own"
OTHER_NAMES = ("stamps", "tallies", "warehouse")


class Node(msgspec.Struct, frozen=True):
    """What a run needs of dbt's manifest, which it cannot read without importing dbt."""

    is_test: bool
    parents: tuple[str, ...]  # a raw table is named raw.TABLE
    version: str
    own_file: str | None
    own_table: Table | None


def lay_out(folder: Path) -> None:
    """Write a dbt project that lacks only the study's models/ and tests/."""
    for part in (MODELS, TESTS, "macros"):
        shutil.copytree(PROJECT_FOLDER / part, folder / BUILT_IN / part)
    settings = yaml.safe_load((PROJECT_FOLDER / "dbt_project.yml").read_bytes()) | {
        "model-paths": [f"{BUILT_IN}/{MODELS}", MODELS],
        "test-paths": [f"{BUILT_IN}/{TESTS}", TESTS],
        "macro-paths": [f"{BUILT_IN}/macros"],
    }
    (folder / "dbt_project.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
    shutil.copy(PROJECT_FOLDER / "profiles.yml", folder)


class Project:
    """Parsing runs the Jinja of the study's models, so get the user's consent before `nodes` or `manifest`.

    It takes seconds, and is kept in the user's cache: one that came with a study could hold any Python.
    """

    def __init__(self, study: Path) -> None:
        self._own = {path.relative_to(study).as_posix(): _read(path) for path in own_files(study)}
        tools = (version("dbt-core"), version("dbt-duckdb"), Path(__file__).read_text(encoding="utf-8"))
        self.version = fingerprint(code_fingerprint("dbt_project"), tools, self._own)
        self._edits_of = f"dbt-{fingerprint(str(study.resolve()))}" if self._own else None

    def manifest(self) -> Any:
        """A new one each time, because dbt writes in it."""
        from dbt.contracts.graph.manifest import Manifest

        return Manifest.from_msgpack(self._parsed[0])

    def manifest_json(self) -> dict[str, Any]:
        """What dbt would write to manifest.json."""
        return msgspec.json.decode(self._parsed[1])

    @cached_property
    def _parsed(self) -> list[bytes]:
        return msgspec.msgpack.decode(cached(f"dbt-{self.version}.msgpack", self._parse, self._edits_of))

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """Parents before children."""
        saved = cached(
            f"dbt-{self.version}.json", lambda _: msgspec.json.encode(self._read_nodes()), self._edits_of
        )
        return msgspec.json.decode(saved, type=dict[str, Node])

    def published_tables(self) -> dict[str, Table]:
        return published_tables() | {name: it.own_table for name, it in self.nodes.items() if it.own_table}

    def with_ancestors(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        for name, node in reversed(self.nodes.items()):
            if name in found:
                found.update(node.parents)
        return found

    def _parse(self, scratch: Path) -> bytes:
        self._check_names()
        lay_out(scratch)
        for file, text in self._own.items():
            (scratch / file).parent.mkdir(parents=True, exist_ok=True)
            (scratch / file).write_text(text, encoding="utf-8")
        try:
            manifest = invoke_dbt(["parse"], scratch / "build.duckdb", project=scratch)
        except RunError as error:
            raise InputError(str(error)) if self._own else error from error
        for node in manifest.nodes.values():
            is_own_model = node.original_file_path in self._own and node.resource_type == "model"
            if is_own_model and (node.schema, node.alias) != ("main", node.name):
                raise InputError(
                    f"{node.original_file_path}: a model is published under its file's name. "
                    "Remove its alias, schema or version."
                )
            if node.original_file_path in self._own:
                _check_against_others(node, manifest.nodes.values())
        written = manifest.writable_manifest().to_dict(omit_none=False)
        return msgspec.msgpack.encode([manifest.to_msgpack(), json.dumps(written).encode()])

    def _check_names(self) -> None:
        built_in = [path.stem for part in (MODELS, TESTS) for path in (PROJECT_FOLDER / part).rglob("*.*")]
        taken = dict.fromkeys([*built_in, *published_tables(), *OTHER_NAMES], "Asch")
        for file in filter(lambda file: file.endswith(".sql"), self._own):
            name = Path(file).stem.lower()
            if not re.fullmatch(r"[a-z_][a-z0-9_]*", name):
                raise InputError(f"{file}: make its name of letters, digits and _, with no digit first.")
            if taken.setdefault(name, file) != file:
                raise InputError(f"{file}: the name {name!r} is taken by {taken[name]}. Rename the file.")

    def _read_nodes(self) -> dict[str, Node]:
        manifest = self.manifest()
        built = {key: node for key, node in manifest.nodes.items() if not node.is_ephemeral}
        names = {key: f"raw.{source.name}" for key, source in manifest.sources.items()}
        names |= {key: node.name for key, node in built.items()}
        # YAML, generic tests and ephemeral models may be part of any of the study's nodes.
        scripts = {
            node.original_file_path for node in built.values() if node.original_file_path[-4:] == ".sql"
        }
        shared = [text for file, text in self._own.items() if file not in scripts]

        def parents(key: str) -> set[str]:
            """An ephemeral model is only a piece of its children's SQL, so they inherit its parents."""
            direct = manifest.nodes[key].depends_on.nodes
            return set().union(*({names[it]} if it in names else parents(it) for it in direct))

        nodes = {}
        for key, node in built.items():
            file = node.original_file_path if node.original_file_path in self._own else None
            is_test = node.resource_type == "test"
            columns = {name: column.description for name, column in node.columns.items()}
            nodes[node.name] = Node(
                is_test=is_test,
                parents=tuple(sorted(parents(key))),
                version=fingerprint(code_fingerprint("dbt_project"), file and [self._own[file], shared]),
                own_file=file,
                own_table=Table(node.description, columns, OWN_GROUP) if file and not is_test else None,
            )
        sorter = TopologicalSorter({name: nodes[name].parents for name in sorted(nodes)})
        try:
            return {name: nodes[name] for name in sorter.static_order() if name in nodes}
        except CycleError as error:
            files = ", ".join(dict.fromkeys(nodes[name].own_file or name for name in error.args[1]))
            raise InputError(f"{files}: these models refer to each other in a circle.") from error


def _check_against_others(node: Any, nodes: Iterable[Any]) -> None:
    """Either fault would leave a table unbuilt after its inputs had changed."""
    file, others = node.original_file_path, {other.name.lower() for other in nodes if other is not node}
    if node.name.lower() in others:
        raise InputError(f"{file}: the name {node.name!r} is taken. Choose another.")
    code = re.sub(r"--[^\n]*|/\*.*?\*/|\{#.*?#\}|'[^']*'", " ", node.raw_code.lower(), flags=re.DOTALL)
    read = re.findall(r'\b(?<!distinct )(?:from|join)\s+(?:main\.)?"?(\w+)', code)
    defined = re.findall(r'(\w+)"?\s+as\s*(?:materialized\s*)?\(', code)
    if bare := others.intersection(read).difference(defined, (ref.name for ref in node.refs)):
        name = min(bare)
        raise InputError(f"{file}: write {{{{ ref('{name}') }}}} for {name}, so that it follows that table.")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: dbt reads only UTF-8. Save it in that encoding.") from error
