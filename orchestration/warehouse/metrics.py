"""Build the dbt models, and run the data tests, whose inputs have changed."""

from collections.abc import Callable, Collection, Mapping

from generation.errors import InputError, RunError
from orchestration.warehouse.dbt_runner import invoke_dbt
from orchestration.warehouse.project import Project
from orchestration.workspace import Workspace

SKIPPED = "skipped"


def build_metrics(
    workspace: Workspace, names: Collection[str], note: Callable[[str], None]
) -> dict[str, str]:
    """Returns what went wrong, by model or test. Only a node that succeeded is stamped."""
    with workspace.build_database() as database:
        stale = database.stamps.stale_nodes(workspace.project, names)
        if not stale:
            return {}
        database.stamps.clear(stale)
    note(f"Building {len(stale)} models and tests in dbt")
    selection = ["--select", *stale, "--indirect-selection", "empty", "--resource-type", "model", "test"]
    # An incremental model would keep rows that the study no longer has.
    ran = invoke_dbt(
        ["build", "--full-refresh", *selection], workspace.build_path, workspace.project.manifest()
    )
    results = {result.node.name: result for result in ran}
    problems = {
        name: SKIPPED
        if results[name].status == SKIPPED
        else results[name].message or str(results[name].status)
        for name in stale
        if results[name].status not in ("success", "pass", "warn")
    }
    with workspace.build_database() as database:
        database.stamps.write({name: stamp for name, stamp in stale.items() if name not in problems})
    return problems


def raise_problems(project: Project, problems: Mapping[str, str]) -> None:
    if problems:
        name = min(problems, key=lambda name: problems[name] == SKIPPED)
        file = project.nodes[name].own_file
        message = f"dbt failed at {name}, so the warehouse was not replaced: {problems[name]}"
        raise InputError(f"{file}: {message}") if file else RunError(message)
