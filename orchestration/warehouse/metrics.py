"""Build the dbt models, and run the data tests, whose inputs have changed."""

from collections.abc import Callable, Collection, Mapping

import duckdb

from generation.errors import InputError, RunError
from orchestration.warehouse.build_database import BuildDatabase
from orchestration.warehouse.compiled import DataTestError, run_compiled
from orchestration.warehouse.dbt_runner import invoke_dbt
from orchestration.warehouse.project import Project
from orchestration.warehouse.stamps import inputs_key, inputs_stamp
from orchestration.workspace import Workspace

SKIPPED = "skipped"


def build_metrics(
    workspace: Workspace, names: Collection[str], note: Callable[[str], None]
) -> dict[str, str]:
    """Returns what went wrong, by model or test. Only a node that succeeded is stamped."""
    project = workspace.project
    with workspace.build_database() as database:
        stale = database.stamps.stale_nodes(project, names)
        if not stale:
            return {}
        note(f"Updating {len(stale)} dbt models and tests")
        build = _Build(project, database.stamps.read())
        database.stamps.clear(map(inputs_key, stale))
        database.in_parallel({name: project.nodes[name].parents for name in stale}, build.node)
        database.stamps.write(build.stamps_of(set(stale) - build.left_to_dbt))
    if build.left_to_dbt:
        build.problems |= _build_in_dbt(workspace, sorted(build.left_to_dbt))
        with workspace.build_database() as database:
            database.stamps.write(build.stamps_of(build.left_to_dbt))
    return {name: build.problems[name] for name in stale if name in build.problems}


class _Build:
    """A node reads only its ancestors' entries here and writes only its own, so two may be built at once."""

    def __init__(self, project: Project, stamps: dict[str, str]) -> None:
        self._project, self._stamps = project, stamps
        self.problems: dict[str, str] = {}
        self.left_to_dbt: set[str] = set()

    def node(self, database: BuildDatabase, name: str) -> None:
        node, stamps = self._project.nodes[name], self._stamps
        if any(parent in self.problems for parent in node.parents):
            self.problems[name] = SKIPPED
        elif stamps.get(inputs_key(name)) != (inputs := inputs_stamp(self._project, name, stamps)):
            stamps[inputs_key(name)] = stamps[name] = inputs
            if not node.compiled:
                self.left_to_dbt.add(name)
                return
            try:
                database.drop(f"main.{name}")
                run_compiled(database.connection, name, node.compiled)
                if node.compiled.kind in ("table", "python"):  # if it is as it was, so are its children
                    stamps[name] = database.stamps.of_rows(f"from main.{name}")
            except (duckdb.Error, DataTestError) as error:
                self.problems[name] = str(error)

    def stamps_of(self, names: Collection[str]) -> dict[str, str]:
        built = [name for name in names if name not in self.problems]
        return {key: self._stamps[key] for name in built for key in (name, inputs_key(name))}


def _build_in_dbt(workspace: Workspace, names: Collection[str]) -> dict[str, str]:
    """A study's own models may use anything in dbt, such as hooks or a query while they compile."""
    selection = ["--select", *names, "--indirect-selection", "empty", "--resource-type", "model", "test"]
    workspace.build_file.close()
    # An incremental model would keep rows that the study no longer has.
    ran = invoke_dbt(
        ["build", "--full-refresh", *selection], workspace.build_file.path, workspace.project.manifest()
    )
    results = {result.node.name: result for result in ran}
    return {
        name: SKIPPED if result.status == SKIPPED else result.message or str(result.status)
        for name in names
        if (result := results[name]).status not in ("success", "pass", "warn")
    }


def raise_problems(project: Project, problems: Mapping[str, str]) -> None:
    if problems:
        name = min(problems, key=lambda name: problems[name] == SKIPPED)
        file = project.nodes[name].own_file
        message = f"dbt failed at {name}, so the warehouse was not replaced: {problems[name]}"
        raise InputError(f"{file}: {message}") if file else RunError(message)
