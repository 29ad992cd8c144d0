"""The one path of every model call: look it up, merge duplicates, order by prefix, send, save."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import msgspec

from generation.calls import Failure, Outcome, Reply, Request, without_form
from generation.calls.budget import Budget, call_cost
from generation.calls.tasks import NOT_RUN, Step, Task
from generation.design.models import ModelSettings
from generation.engines import failures
from generation.engines.base import Engine, Server
from generation.engines.dialect import Dialect
from generation.engines.stale import without_stale

_encode = msgspec.json.Encoder(order="sorted").encode


class Replies(Protocol):
    def lookup(self, keys: Collection[str]) -> dict[str, Outcome]:
        """The latest reply for each key, or its latest failure if it never got one."""

    def save(self, key: str, step: Step, outcome: Outcome, cost: float) -> None: ...


@dataclass
class Usage:
    """What one step did in one run. A task is a call, a cache hit, or a duplicate of a call."""

    tasks: int = 0
    calls: int = 0
    cache_hits: int = 0
    failures: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0.0
    seconds: float = 0.0


def request_keys(model: ModelSettings, requests: Collection[Request]) -> dict[Request, str]:
    """A hash of everything that can change each reply. Stored replies are found by it: never change it."""
    identity = _encode(model.identity())
    return {r: hashlib.sha256(identity + _encode(without_form(r))).hexdigest()[:32] for r in requests}


class Runner:
    def __init__(self, models: Mapping[str, ModelSettings], replies: Replies) -> None:
        self._models, self._replies = models, replies

    def recall(self, step: Step, tasks: Sequence[Task]) -> None:
        """Settle the tasks from the store alone."""
        keys = request_keys(self._models[step.model], {task.request for task in tasks})
        stored = without_stale(self._models[step.model], self._replies.lookup(keys.values()))
        for task in tasks:
            task.key = keys[task.request]
            task.settle(stored.get(task.key, NOT_RUN))

    def call(
        self,
        step: Step,
        tasks: Sequence[Task],
        *,
        engine: Callable[[], Engine],
        usage: Usage,
        advance: Callable[[int], None],
        budget: Budget,
        server: Server | None = None,
        retry_unreadable: bool = False,
    ) -> None:
        """Settle the tasks, calling the model for those that the store cannot answer."""
        self.recall(step, tasks)
        model = self._models[step.model]
        waiting: dict[Request, list[Task]] = defaultdict(list)
        for task in tasks:
            if task.needs_call or (retry_unreadable and task.failure):
                waiting[task.request].append(task)
        hits = len(tasks) - sum(map(len, waiting.values()))
        usage.tasks += len(tasks)
        usage.cache_hits += hits
        advance(hits)

        if server:
            server.expect(list(waiting))
        dialect = server.dialect if server else Dialect()

        def deliver(request: Request, outcome: Outcome) -> None:
            if isinstance(outcome, Failure):
                outcome = failures.as_stored(outcome, failed_before=waiting[request][0].failure != NOT_RUN)
            cost = call_cost(model, outcome)
            self._replies.save(waiting[request][0].key, step, outcome, cost)
            budget.spend(cost)
            usage.calls += 1
            usage.cost += cost
            if isinstance(outcome, Reply):
                usage.prompt_tokens += outcome.prompt_tokens
                usage.cached_tokens += outcome.cached_tokens
                usage.completion_tokens += outcome.completion_tokens
            for task in waiting[request]:
                task.settle(outcome)
            advance(len(waiting[request]))
            budget.check(model, dialect, request, cost)

        first_tasks = [same[0] for same in waiting.values()]
        for affordable in budget.slices(model, dialect, first_tasks):
            engine().run(prefix_groups(affordable), deliver)
        usage.failures += sum(task.failure is not None for task in tasks)


def prefix_groups(tasks: Sequence[Task]) -> list[list[Request]]:
    """Each question's requests together, sorted so that neighbours share the longest prefixes."""
    groups = defaultdict(list)
    for task in tasks:
        groups[task.place[:2]].append(task.request)
    return [sorted(group, key=msgspec.json.encode) for group in groups.values()]
