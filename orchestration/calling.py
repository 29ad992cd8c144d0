"""Make the calls that a study still needs."""

from collections.abc import Callable, Iterable, Sequence

from generation.calls.budget import Budget
from generation.calls.probing import ProbedServer
from generation.calls.runner import Usage
from generation.calls.schedule import Schedule
from generation.calls.tasks import Step
from generation.design.models import ModelSettings
from generation.engines.opening import check_model
from generation.errors import InputError, RunError
from generation.experiment import Experiment
from orchestration.progress import Reporter
from orchestration.warehouse.raw_tables import collect
from orchestration.workspace import Workspace, about_model


def with_followers(experiment: Experiment, steps: Iterable[Step]) -> set[Step]:
    found = set(steps)
    for step, needs in experiment.needs.items():
        if found.intersection(needs):
            found.add(step)
    return found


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


def make_calls(
    workspace: Workspace,
    steps: Sequence[Step],
    progress: Reporter,
    retry_unreadable: bool,
    on_finished: Callable[[Step, Usage], None] = lambda step, usage: None,
    without_unready: bool = False,
) -> None:
    """A model that is not ready stops the run before any call, unless it goes on `without_unready`."""
    usage = {
        step: used for step, used in finished_steps(workspace, retry_unreadable).items() if step in steps
    }
    for step, used in usage.items():
        on_finished(step, used)
    waiting = [step for step in steps if step not in usage]
    workspace.consent.require(step.model for step in waiting)
    budget = Budget(workspace.study.max_cost, workspace.store.spent())
    servers: dict[ModelSettings, ProbedServer] = {}
    unready: dict[str, Exception] = {}
    for name in dict.fromkeys(step.model for step in waiting):
        model = workspace.models[name]
        try:
            with about_model(workspace.study.model_name(name)):
                check_model(model)
                if model.can.be_probed and model not in servers:
                    servers[model] = ProbedServer(name, model, workspace.store, budget, retry_unreadable)
        except (InputError, RunError) as error:
            if not without_unready:
                raise
            unready[name] = error
    held_up = with_followers(workspace.experiment, (step for step in waiting if step.model in unready))
    totals = {step: workspace.experiment.most_tasks(step) for step in waiting}
    log_folder = workspace.private / "logs"
    log_folder.mkdir(exist_ok=True)
    schedule = Schedule(
        workspace.experiment,
        workspace.models,
        workspace.runner,
        servers=servers,
        budget=budget,
        log_folder=log_folder,
        advance=lambda step, count: progress.advance(step, count, totals[step]),
        note=progress.note,
        retry_unreadable=retry_unreadable,
    )
    try:
        schedule.run([step for step in waiting if step not in held_up])
    finally:
        usage |= schedule.usage
        for step, used in usage.items():
            workspace.store.record_usage(step, used)
            if step in waiting and step not in schedule.unfinished:
                on_finished(step, used)
    if unready:
        raise next(iter(unready.values()))
    if failures := sum(used.failures for used in usage.values()):
        progress.note(f"Failed or unreadable results: {failures:,}. `asch run --retry-failed` asks again.")
