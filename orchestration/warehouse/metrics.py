"""Build the dbt models, and run the data tests, whose inputs have changed."""

from collections.abc import Callable, Collection

from orchestration.warehouse.dbt_graph import stale_nodes
from orchestration.warehouse.dbt_runner import invoke_dbt
from orchestration.workspace import Workspace


def build_metrics(
    workspace: Workspace, names: Collection[str], note: Callable[[str], None]
) -> dict[str, str]:
    """Returns what went wrong, by model or test. Only a node that succeeded is stamped."""
    with workspace.build_database() as database:
        stale = stale_nodes(database.stamps(), names)
        if not stale:
            return {}
        database.stamp(dict.fromkeys(stale))
    note(f"Building {len(stale)} models and tests in dbt")
    selection = ["--select", *stale, "--indirect-selection", "empty", "--resource-type", "model", "test"]
    results = {result.node.name: result for result in invoke_dbt(["build", *selection], workspace.build_path)}
    problems = {
        name: results[name].message or str(results[name].status)
        for name in stale
        if results[name].status not in ("success", "pass", "warn")
    }
    with workspace.build_database() as database:
        database.stamp({name: stamp for name, stamp in stale.items() if name not in problems})
    return problems
