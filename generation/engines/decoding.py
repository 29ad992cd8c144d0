"""Batched decoding in which a finished row gives its place to the next prompt at once."""

import random
from collections.abc import Iterable, Iterator
from typing import Any

import torch
from transformers import Cache

from generation.calls import Generate
from generation.engines.packing import Prefilled, attention_mask


class Continuation:
    """One reply in the making. Its draws depend on its own seed, never on its neighbours."""

    def __init__(self, request: Generate, prompt_tokens: int, cached_tokens: int, stops: set[int]) -> None:
        self.request, self.prompt_tokens, self.cached_tokens = request, prompt_tokens, cached_tokens
        self.tokens: list[int] = []
        self.stopped = self.invalid = False
        self._stops = stops
        self._random = random.Random(request.seed)

    @property
    def finished(self) -> bool:
        return self.stopped or self.invalid or len(self.tokens) >= self.request.max_tokens

    def extend(self, logits: torch.Tensor) -> None:
        best, token = logits.max(dim=0)
        self.invalid = not best.isfinite()
        if self.request.temperature > 0 and not self.invalid:
            weights = ((logits - best).cpu().double() / self.request.temperature).exp().cumsum(dim=0)
            token = torch.searchsorted(weights, self._random.random() * weights[-1], right=True)
        self.tokens.append(int(token))
        self.stopped = self.tokens[-1] in self._stops


class RowCache(Cache):
    """Keys and values by layer, each (rows, heads, length, width), written in place."""

    def __init__(self, rows: int, length: int) -> None:
        super().__init__(layers=[])
        self._rows, self._length = rows, length
        self._states: dict[int, list[torch.Tensor]] = {}
        self.positions = torch.arange(0)  # where each live row's next token goes
        self.longest = 0

    def admit(self, row: int, prompt: Prefilled) -> None:
        for layer, states in prompt.cache.states.items():
            if layer not in self._states:
                shapes = [(self._rows, state.shape[1], self._length, state.shape[3]) for state in states]
                self._states[layer] = [states[0].new_empty(shape) for shape in shapes]
            for target, state in zip(self._states[layer], states, strict=True):
                target[row, :, : len(prompt.slots)] = state[0, :, prompt.slots]
                target[row, :, len(prompt.slots) :] = 0  # a mask does not hide a stale NaN

    def move(self, source: int, target: int) -> None:
        for states in self._states.values():
            for state in states:
                state[target] = state[source]

    def update(self, key_states: Any, value_states: Any, layer_idx: int, *args: Any, **kwargs: Any) -> Any:
        rows = torch.arange(len(key_states), device=key_states.device)
        for state, new in zip(self._states[layer_idx], (key_states, value_states), strict=True):
            state[rows, :, self.positions] = new[:, :, 0]
        return tuple(state[: len(rows), :, : self.longest] for state in self._states[layer_idx])


def decode(
    model: Any, prompts: Iterable[tuple[Continuation, Prefilled]], rows: int, length: int
) -> Iterator[Continuation]:
    """Yield each continuation as it finishes. `length` bounds a prompt with its reply."""
    cache = RowCache(rows, length)
    live: list[Continuation] = []
    free: list[int] = []
    for continuation, prompt in prompts:
        continuation.extend(prompt.logits)
        if continuation.finished:
            yield continuation
            continue
        row = free.pop() if free else len(live)
        live[row : row + 1] = [continuation]
        cache.admit(row, prompt)
        while len(live) == rows and not free:
            free = _step(model, cache, live)
            yield from (live[row] for row in free)
    while True:
        for row in reversed(free):  # no prompt is left, so the last row fills the gap
            cache.move(len(live) - 1, row)
            live[row] = live[-1]
            live.pop()
        if not live:
            return
        free = _step(model, cache, live)
        yield from (live[row] for row in free)


def _step(model: Any, cache: RowCache, live: list[Continuation]) -> list[int]:
    """Add a token to every row, and return the rows that it finished."""
    positions = [row.prompt_tokens + len(row.tokens) - 1 for row in live]
    cache.positions, cache.longest = torch.tensor(positions, device=model.device), max(positions) + 1
    distance = cache.positions[:, None, None] - torch.arange(cache.longest, device=model.device)
    logits = model(
        input_ids=torch.tensor([row.tokens[-1:] for row in live], device=model.device),
        position_ids=cache.positions[:, None],
        attention_mask=attention_mask(model, distance >= 0, distance),
        cache=cache,
    ).logits
    for continuation, row_logits in zip(live, logits[:, 0].cpu(), strict=True):
        continuation.extend(row_logits)
    return [row for row, continuation in enumerate(live) if continuation.finished]
