"""Make the calls that a study still needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from generation.calls.budget import Budget, OverBudget
from generation.calls.runner import Usage
from generation.calls.schedule import Schedule
from generation.calls.tasks import Step
from generation.design.models import ModelSettings
from generation.engines.opening import check_model
from generation.errors import InputError, RunError
from generation.experiment import Experiment
from generation.stages import STAGES
from orchestration.progress import Reporter
from orchestration.warehouse.raw_tables import Tallies, batch_tallies, collect
from orchestration.workspace import Workspace, about_model

if TYPE_CHECKING:
    from generation.calls.probing import ProbedServer


def with_followers(experiment: Experiment, steps: Iterable[Step]) -> set[Step]:
    found = set(steps)
    for step, needs in experiment.needs.items():
        if found.intersection(needs):
            found.add(step)
    return found


def finished_steps(workspace: Workspace, retry_unreadable: bool) -> dict[Step, Usage]:
    """The steps with no call left to make. Their models need not be reachable, or even exist any more."""
    return _finished(workspace.experiment, collect(workspace), retry_unreadable)


def _finished(experiment: Experiment, tallies: Tallies, retry_unreadable: bool) -> dict[Step, Usage]:
    finished: dict[Step, Usage] = {}
    for step, tally in tallies.items():
        is_waiting = tally.unanswered or (retry_unreadable and tally.failures)
        if not is_waiting and all(earlier in finished for earlier in experiment.needs[step]):
            finished[step] = Usage(tasks=tally.tasks, cache_hits=tally.tasks, failures=tally.failures)
    return finished


def spare_models(waiting: Sequence[Step]) -> list[str]:
    """Those with only optional audits left. A study is published even if they are out of reach."""
    needed = {step.model for step in waiting if not STAGES[step.stage].is_optional}
    return list(dict.fromkeys(step.model for step in waiting if step.model not in needed))


def check_models(workspace: Workspace, steps: Sequence[Step]) -> None:
    spare = spare_models(steps)
    needed = [name for name in dict.fromkeys(step.model for step in steps) if name not in spare]
    workspace.consent.require(needed)
    with suppress(InputError):
        workspace.consent.require(spare)
    for name in needed:
        with about_model(workspace.study.model_name(name)):
            check_model(workspace.models[name])


def make_calls(
    workspace: Workspace,
    steps: Sequence[Step],
    progress: Reporter,
    retry_unreadable: bool,
    on_finished: Callable[[Step, Usage], None] = lambda step, usage: None,
    without_unready: bool = False,
    before_answers: Callable[[], None] = lambda: None,
) -> None:
    """The audits come first. `before_answers` may then raise, so that no generator is paid.

    A model that is not ready, or an audit that breaks off, stops the run unless it goes on `without_unready`.
    """
    tallies = collect(workspace)
    finished = _finished(workspace.experiment, tallies, retry_unreadable)
    for step in filter(finished.__contains__, steps):
        on_finished(step, finished[step])
    calls = _Calls(workspace, progress, retry_unreadable, on_finished)
    calls.usage = {step: used for step, used in finished.items() if step in steps}
    spare = spare_models([step for step in workspace.experiment.steps if step not in finished])
    waiting = [step for step in steps if step not in finished]
    needed = [step for step in waiting if step.model not in spare]
    workspace.consent.require(step.model for step in needed)
    try:
        for name in dict.fromkeys(step.model for step in needed):
            with calls.surviving(without_unready):
                calls.make_ready(name)
        with calls.surviving(without_unready):
            calls.run([step for step in needed if STAGES[step.stage].is_audit])
        for name in spare:
            calls.try_audits(name, [step for step in waiting if step.model == name])
        # A study that only asks again for what failed has been paid for, and must still be published.
        is_new = any(tallies[step].not_run for step in needed if not STAGES[step.stage].is_optional)
        if is_new and any(STAGES[step.stage].pays_for_answers for step in needed):
            before_answers()
        calls.run([step for step in needed if not STAGES[step.stage].is_audit])
    finally:
        for step, used in calls.usage.items():
            workspace.store.record_usage(step, used)
    if calls.errors:
        raise calls.errors[0]
    if failures := sum(used.failures for used in calls.usage.values()):
        progress.note(f"Failed or unreadable results: {failures:,}. `asch run --retry-failed` asks again.")


class _Calls:
    """What the rounds of one run share: the budget, the probed servers and the account of what was done."""

    def __init__(
        self,
        workspace: Workspace,
        progress: Reporter,
        retry_unreadable: bool,
        on_finished: Callable[[Step, Usage], None],
    ) -> None:
        self._workspace, self._progress = workspace, progress
        self._retry_unreadable, self._on_finished = retry_unreadable, on_finished
        self._budget = Budget(workspace.study.max_cost, workspace.store.spent())
        self._servers: dict[ModelSettings, ProbedServer] = {}
        self._unready: set[str] = set()
        self.usage: dict[Step, Usage] = {}
        self.errors: list[Exception] = []
        self._finished_in = {
            batch: _finished(workspace.experiment, tallies, retry_unreadable)
            for batch, tallies in batch_tallies(workspace).items()
        }

    @contextmanager
    def surviving(self, goes_on: bool) -> Iterator[None]:
        try:
            yield
        except (InputError, RunError) as error:
            if not goes_on or isinstance(error, OverBudget):
                raise
            self.errors.append(error)

    def make_ready(self, name: str) -> None:
        from generation.calls.probing import ProbedServer  # brings aiohttp, which only a call needs

        workspace, model = self._workspace, self._workspace.models[name]
        self._unready.add(name)
        with about_model(workspace.study.model_name(name)):
            check_model(model)
            if model.can.be_probed and model not in self._servers:
                server = ProbedServer(name, model, workspace.store, self._budget, self._retry_unreadable)
                self._servers[model] = server
        self._unready.remove(name)

    def try_audits(self, name: str, steps: Sequence[Step]) -> None:
        if not steps:
            return
        try:
            if not self._workspace.consent.allows(name):
                raise InputError("You have not agreed to send anything to its host. See `asch allow`.")
            self.make_ready(name)
            self.run(steps)
        except (InputError, RunError) as error:
            self._progress.note(f"The audits of {name} were not run to their end: {error}")
            for step in steps:
                self._on_finished(step, self.usage.get(step, Usage()))

    def run(self, steps: Sequence[Step]) -> None:
        workspace, experiment = self._workspace, self._workspace.experiment
        held_up = with_followers(experiment, (step for step in steps if step.model in self._unready))
        if steps:
            workspace.build_file.close()  # a local model needs the memory
        totals = {step: experiment.most_tasks(step) for step in steps}
        log_folder = workspace.private / "logs"
        log_folder.mkdir(exist_ok=True)
        schedule = Schedule(
            experiment,
            {step.model: workspace.as_loaded(step.model) for step in steps if step not in held_up},
            workspace.runner,
            servers=self._servers,
            budget=self._budget,
            log_folder=log_folder,
            advance=lambda step, count: self._progress.advance(step, count, totals[step]),
            note=self._progress.note,
            retry_unreadable=self._retry_unreadable,
            finished_in=self._finished_in,
        )
        try:
            schedule.run([step for step in steps if step not in held_up])
        finally:
            self._unready.update(step.model for step in schedule.errors)
            self.usage |= schedule.usage
            for step, used in schedule.usage.items():
                if step not in schedule.unfinished:
                    self._on_finished(step, used)
