"""The order of a study's steps: one local model loaded at a time, and servers at work side by side."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from generation.calls.budget import Budget, OverBudget
from generation.calls.runner import Runner, Usage
from generation.calls.tasks import Step, Task
from generation.design.models import ModelSettings
from generation.engines.base import Engine, Server
from generation.engines.downloads import download_progress
from generation.engines.opening import open_engine
from generation.errors import InputError, RunError
from generation.experiment import Experiment
from generation.stages import step_title
from processes.waiting import reported

if TYPE_CHECKING:
    from generation.calls.probing import ProbedServer

SECONDS_TO_WIND_DOWN = 5


class _Stopped(Exception):
    """The budget is spent, another lane crashed, or the user interrupted."""


class Lane:
    """A server, or this machine. It holds one engine at a time, opened only when a call needs it."""

    def __init__(self, log_folder: Path, note: Callable[[str], None]) -> None:
        self._log_folder, self._note = log_folder, note
        self._open: tuple[ModelSettings, Engine] | None = None

    def holds(self, model: ModelSettings) -> bool:
        return self._open is not None and self._open[0] == model

    def engine(self, model: ModelSettings, server: Server | None) -> Engine:
        if not self.holds(model):
            self.close()
            with reported(f"Loading {model.model}", self._note, partial(download_progress, model)):
                self._open = model, open_engine(model, self._log_folder, server)
        assert self._open
        return self._open[1]

    def close(self) -> None:
        if self._open:
            engine, self._open = self._open[1], None
            engine.close()


class Schedule:
    def __init__(
        self,
        experiment: Experiment,
        models: Mapping[str, ModelSettings],
        runner: Runner,
        *,
        servers: Mapping[ModelSettings, "ProbedServer"],
        budget: Budget,
        log_folder: Path,
        advance: Callable[[Step, int], None],
        note: Callable[[str], None],
        retry_unreadable: bool,
        finished_in: Mapping[str, Mapping[Step, Usage]],
    ) -> None:
        """`finished_in` has, by a batch's digest, the steps with no call left to make in it."""
        self._experiment, self._models, self._runner = experiment, models, runner
        self._budget, self._advance, self._retry_unreadable = budget, advance, retry_unreadable
        self._servers, self._finished_in = servers, finished_in
        self._log_folder, self._note = log_folder, note
        self._unsettled: set[Step] = set()
        self._fatal: BaseException | None = None
        self._stopping = False
        self._changed = threading.Condition()  # a step was settled, or the run is stopping
        self.usage: dict[Step, Usage] = {}
        self.errors: dict[Step, InputError | RunError] = {}
        self.unfinished: set[Step] = set()  # those that failed, and those that they held up

    def run(self, steps: Sequence[Step]) -> None:
        """A failed step holds up only its model and what needs it. At the end the first error is raised."""
        self._unsettled = set(steps)
        by_url: dict[str | None, list[Step]] = defaultdict(list)
        for step in steps:
            by_url[self._models[step.model].url].append(step)

        # Local models stay on the main thread, where an interrupt can reach them.
        threads = [
            threading.Thread(target=self._run_lane, args=(own,), daemon=True)
            for url, own in by_url.items()
            if url
        ]
        for thread in threads:
            thread.start()
        try:
            self._run_lane(by_url[None])
            self._wait_for(lambda: not self._unsettled)
            if isinstance(self._fatal, OverBudget):  # there is no hurry, and the calls in flight are billed
                for thread in threads:
                    thread.join()
        finally:
            self._stop()
            deadline = time.monotonic() + SECONDS_TO_WIND_DOWN
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
        if error := self._fatal or next(iter(self.errors.values()), None):
            raise error

    def _run_lane(self, steps: list[Step]) -> None:
        def ready() -> list[Step]:
            return [step for step in steps if self._unsettled.isdisjoint(self._experiment.needs[step])]

        lane = Lane(self._log_folder, self._note)
        try:
            with closing(lane):
                while steps and self._wait_for(ready):
                    step = max(ready(), key=lambda step: lane.holds(self._models[step.model]))
                    steps.remove(step)
                    self._settle(lane, step)
                    with self._changed:
                        self._unsettled.remove(step)
                        self._changed.notify_all()
        except BaseException as error:
            self._fatal = self._fatal or error
            self._stop()

    def _wait_for(self, is_met: Callable[[], object]) -> bool:
        """False if the run is stopping."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopping or is_met())
            return not self._stopping

    def _stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()

    def _settle(self, lane: Lane, step: Step) -> None:
        model = self._models[step.model]
        is_broken = any(self._models[failed.model] == model for failed in list(self.errors))
        self.unfinished.add(step)
        if is_broken or not self.unfinished.isdisjoint(self._experiment.needs[step]):
            return
        try:
            self._run_step(lane, step)
            self.unfinished.remove(step)
        except (InputError, RunError) as error:
            self.errors[step] = error
            if isinstance(error, OverBudget):
                raise
            self._note(f"{step_title(step)} stopped: {error}")

    def _run_step(self, lane: Lane, step: Step) -> None:
        usage = self.usage[step] = Usage()
        model = self._models[step.model]
        server = self._servers.get(model)

        def advance(count: int) -> None:
            if self._stopping:
                raise _Stopped
            self._advance(step, count)

        def resolve(asked: Step, tasks: Sequence[Task]) -> None:
            if asked != step:
                self._runner.recall(asked, tasks)
                return
            self._runner.call(
                step,
                tasks,
                engine=partial(lane.engine, model, server),
                server=server,
                usage=usage,
                advance=advance,
                budget=self._budget,
                retry_unreadable=self._retry_unreadable,
            )

        started = time.monotonic()
        try:
            for batch, _ in self._experiment.batches([step], resolve):
                if done := self._finished_in.get(batch.digest, {}).get(step):
                    usage.tasks += done.tasks
                    usage.cache_hits += done.cache_hits
                    usage.failures += done.failures
                    advance(done.tasks)
                else:
                    batch.tasks(step)
        except RunError as error:
            if server and not isinstance(error, OverBudget):
                server.doubt()
            raise
        finally:
            usage.seconds = time.monotonic() - started
