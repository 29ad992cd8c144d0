"""Make the calls that a study still needs."""

import json
from collections import Counter
from collections.abc import Sequence

from generation.budget import Budget
from generation.engines import check_model
from generation.runner import Usage
from generation.schedule import Schedule
from generation.tasks import Step
from orchestration.progress import Reporter
from orchestration.workspace import Workspace, about_model


def finished_steps(workspace: Workspace, retry_unreadable: bool) -> dict[Step, Usage]:
    """The steps with no call left to make. Their models need not be reachable, or even exist any more."""
    steps, state = workspace.experiment.steps, f"{workspace.state()} {retry_unreadable}"
    with workspace.build_database() as database:
        stamps = database.stamps()
        if stamps.get("survey") != state:
            survey = _survey(workspace, retry_unreadable)
            stamps = {"survey": state, "survey_result": json.dumps([survey.get(step) for step in steps])}
            database.stamp(stamps)
    return {
        step: Usage(tasks=counts[0], cache_hits=counts[0], failures=counts[1])
        for step, counts in zip(steps, json.loads(stamps["survey_result"]), strict=True)
        if counts
    }


def _survey(workspace: Workspace, retry_unreadable: bool) -> dict[Step, tuple[int, int]]:
    experiment = workspace.experiment
    experiment.check()
    tasks_seen: Counter[Step] = Counter()
    failures: Counter[Step] = Counter()
    finished = set()
    for pairwise in (False, True):
        candidates = [step for step in experiment.steps if (step.stage == "pairwise") == pairwise]
        for batch in experiment.batches(pairwise, workspace.runner.recall):
            for step in candidates[:]:
                if step not in candidates:
                    continue
                tasks = batch.tasks(step)
                tasks_seen[step] += len(tasks)
                failures[step] += sum(task.failure is not None for task in tasks)
                if any(task.needs_call(retry_unreadable) for task in tasks):
                    candidates = [other for other in candidates if other != step and not other.follows(step)]
            if not candidates:
                break
        finished.update(candidates)
    return {step: (tasks_seen[step], failures[step]) for step in finished}


def check_models(workspace: Workspace, steps: Sequence[Step]) -> None:
    for name in dict.fromkeys(step.model for step in steps):
        with about_model(name):
            check_model(workspace.models[name])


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
    schedule = Schedule(
        workspace.experiment,
        workspace.models,
        workspace.runner,
        budget=Budget(workspace.study.max_cost, workspace.store.spent()),
        log_folder=log_folder,
        advance=lambda step, count: progress.advance(step, count, totals[step]),
        retry_unreadable=retry_unreadable,
    )
    try:
        schedule.run(waiting)
    finally:
        usage |= schedule.usage
        for step, used in usage.items():
            workspace.store.record_usage(step, used)
    return usage
