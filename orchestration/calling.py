"""Make the calls that a study still needs."""

from collections.abc import Sequence

from generation.calls.budget import Budget
from generation.calls.probing import ProbedServer
from generation.calls.runner import Usage
from generation.calls.schedule import Schedule
from generation.calls.tasks import Step
from generation.design.models import ModelSettings
from generation.engines.opening import check_model
from orchestration.progress import Reporter
from orchestration.warehouse.raw_tables import collect
from orchestration.workspace import Workspace, about_model


def finished_steps(workspace: Workspace, retry_unreadable: bool) -> dict[Step, Usage]:
    """The steps with no call left to make. Their models need not be reachable, or even exist any more."""
    finished: dict[Step, Usage] = {}
    for step, tally in collect(workspace).items():
        is_waiting = tally.unanswered or (retry_unreadable and tally.failures)
        if not is_waiting and all(earlier in finished for earlier in workspace.experiment.needs[step]):
            finished[step] = Usage(tasks=tally.tasks, cache_hits=tally.tasks, failures=tally.failures)
    return finished


def check_models(workspace: Workspace, steps: Sequence[Step]) -> None:
    workspace.consent.require(step.model for step in steps)
    for name in dict.fromkeys(step.model for step in steps):
        with about_model(workspace.study.model_name(name)):
            check_model(workspace.models[name])


def _probe_servers(
    workspace: Workspace, steps: Sequence[Step], budget: Budget, again: bool
) -> dict[ModelSettings, ProbedServer]:
    servers = {}
    for name in dict.fromkeys(step.model for step in steps):
        model = workspace.models[name]
        if model.can.be_probed and model not in servers:
            with about_model(workspace.study.model_name(name)):
                servers[model] = ProbedServer(name, model, workspace.store, budget, again)
    return servers


def make_calls(
    workspace: Workspace, steps: Sequence[Step], progress: Reporter, retry_unreadable: bool
) -> dict[Step, Usage]:
    usage = {
        step: used for step, used in finished_steps(workspace, retry_unreadable).items() if step in steps
    }
    waiting = [step for step in steps if step not in usage]
    check_models(workspace, waiting)
    totals = {step: workspace.experiment.most_tasks(step) for step in waiting}
    log_folder = workspace.private / "logs"
    log_folder.mkdir(exist_ok=True)
    budget = Budget(workspace.study.max_cost, workspace.store.spent())
    schedule = Schedule(
        workspace.experiment,
        workspace.models,
        workspace.runner,
        servers=_probe_servers(workspace, waiting, budget, again=retry_unreadable),
        budget=budget,
        log_folder=log_folder,
        advance=lambda step, count: progress.advance(step, count, totals[step]),
        note=progress.note,
        retry_unreadable=retry_unreadable,
    )
    try:
        schedule.run(waiting)
    finally:
        usage |= schedule.usage
        for step, used in usage.items():
            workspace.store.record_usage(step, used)
    if failures := sum(used.failures for used in usage.values()):
        progress.note(f"Failed or unreadable results: {failures:,}. `asch run --retry-failed` asks again.")
    return usage
