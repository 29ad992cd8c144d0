"""What calls cost, and the limit that `max_cost` sets."""

import threading
from collections.abc import Iterator, Sequence

import msgspec

from generation.calls import Outcome, Reply
from generation.errors import RunError
from generation.models import ModelSettings
from generation.tasks import Task


def token_cost(model: ModelSettings, prompt_tokens: float, completion_tokens: float) -> float:
    return ((model.input_price or 0) * prompt_tokens + (model.output_price or 0) * completion_tokens) / 1e6


def call_cost(model: ModelSettings, outcome: Outcome) -> float:
    return (
        token_cost(model, outcome.prompt_tokens, outcome.completion_tokens)
        if isinstance(outcome, Reply)
        else 0.0
    )


def _most_cost(model: ModelSettings, task: Task) -> float:
    """No tokenizer makes more tokens than there are bytes."""
    from generation.engines.openai import most_reply_tokens

    return token_cost(model, len(msgspec.json.encode(task.request)), most_reply_tokens(model, task.request))


class Budget:
    """Calls go out in slices that cannot pass the limit, so a stop never drops a reply that was paid for."""

    def __init__(self, limit: float | None, spent: float) -> None:
        self._limit, self._spent = limit, spent
        self._one_slice_at_a_time = threading.Lock()

    def spend(self, cost: float) -> None:
        if cost:
            self._spent += cost

    def slices(self, model: ModelSettings, tasks: Sequence[Task]) -> Iterator[Sequence[Task]]:
        if self._limit is None or not token_cost(model, 1, 1):
            yield from [tasks] if tasks else []
            return
        start = 0
        while start < len(tasks):
            with self._one_slice_at_a_time:
                end, left = start, self._limit - self._spent
                while end < len(tasks) and (left := left - _most_cost(model, tasks[end])) >= 0:
                    end += 1
                if end == start:
                    raise RunError(
                        f"The study has spent {self._spent:.4g} of its max_cost of {self._limit:g}, "
                        "and the next call could pass it. Every reply is saved. "
                        "Raise max_cost in study.toml and run again."
                    )
                yield tasks[start:end]
            start = end
