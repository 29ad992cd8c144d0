"""The order of a study's steps: one local model loaded at a time, and servers at work side by side."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from generation.budget import Budget, OverBudget
from generation.engines import open_engine
from generation.engines.base import Engine, Server
from generation.errors import RunError
from generation.experiment import Experiment
from generation.models import ModelSettings
from generation.probing import ProbedServer
from generation.runner import Runner, Usage
from generation.tasks import Step, Task

SECONDS_TO_WIND_DOWN = 5


class _Stopped(Exception):
    """Another lane failed, or the user interrupted."""


class Lane:
    """A server, or this machine. It holds one engine at a time, opened only when a call needs it."""

    def __init__(self, log_folder: Path) -> None:
        self._log_folder = log_folder
        self._open: tuple[ModelSettings, Engine] | None = None

    def holds(self, model: ModelSettings) -> bool:
        return self._open is not None and self._open[0] == model

    def engine(self, model: ModelSettings, server: Server | None) -> Engine:
        if not self.holds(model):
            self.close()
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
        servers: Mapping[ModelSettings, ProbedServer],
        budget: Budget,
        log_folder: Path,
        advance: Callable[[Step, int], None],
        retry_unreadable: bool = False,
    ) -> None:
        self._experiment, self._models, self._runner = experiment, models, runner
        self._budget, self._advance, self._retry_unreadable = budget, advance, retry_unreadable
        self._servers = servers
        self._lanes: dict[str | None, Lane] = defaultdict(partial(Lane, log_folder))
        self._stopping = threading.Event()
        self.usage: dict[Step, Usage] = {}

    def run(self, steps: Sequence[Step]) -> None:
        """All answers first, since every judge needs them all."""
        try:
            self._run_side_by_side([step for step in steps if step.writes_answers])
            self._run_side_by_side([step for step in steps if not step.writes_answers])
        finally:
            for lane in self._lanes.values():
                lane.close()

    def _run_side_by_side(self, steps: Sequence[Step]) -> None:
        by_url: dict[str | None, list[Step]] = defaultdict(list)
        for step in steps:
            by_url[self._models[step.model].url].append(step)
        errors: list[BaseException] = []

        def work(url: str | None) -> None:
            try:
                self._run_lane(self._lanes[url], by_url[url])
            except BaseException as error:
                errors.append(error)
                self._stopping.set()

        # Local models stay on the main thread, where an interrupt can reach them.
        threads = [threading.Thread(target=work, args=(url,), daemon=True) for url in by_url if url]
        for thread in threads:
            thread.start()
        try:
            work(None)
            while any(thread.is_alive() for thread in threads) and not self._stopping.wait(0.02):
                pass
        except BaseException:
            self._stopping.set()
            raise
        finally:
            deadline = time.monotonic() + SECONDS_TO_WIND_DOWN
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))
        if errors:
            raise errors[0]

    def _run_lane(self, lane: Lane, steps: Sequence[Step]) -> None:
        models = sorted(
            dict.fromkeys(step.model for step in steps), key=lambda name: not lane.holds(self._models[name])
        )
        for name in models:
            for step in steps:
                if step.model == name:
                    self._run_step(lane, step)

    def _run_step(self, lane: Lane, step: Step) -> None:
        usage = self.usage[step] = Usage()
        model = self._models[step.model]
        server = self._servers.get(model)

        def advance(count: int) -> None:
            if self._stopping.is_set():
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
            for batch in self._experiment.batches(step.stage == "pairwise", resolve):
                batch.tasks(step)
        except RunError as error:
            if server and not isinstance(error, OverBudget):
                server.doubt()
            raise
        finally:
            usage.seconds = time.monotonic() - started
