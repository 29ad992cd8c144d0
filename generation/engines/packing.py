"""Prefill that computes each token of the prompts' prefix tree once.

Sorted prompts are a depth-first walk of their tree. The new tokens of several prompts go through
the model as one sequence, under a mask that lets each token see only its own ancestors. Between
passes the cache keeps just the last prompt, which holds every prefix that a later one can share.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from transformers import Cache

from generation.engines.prefixes import shared_length


def attention_mask(model: Any, visible: torch.Tensor, distance: torch.Tensor) -> Any:
    """The model's mask from (batch, query, key) tensors, with its sliding window where it has one."""

    def additive(allowed: torch.Tensor) -> torch.Tensor:
        mask = torch.zeros(allowed.shape, dtype=model.dtype, device=model.device)
        return mask.masked_fill_(~allowed.to(model.device), torch.finfo(model.dtype).min)[:, None]

    config = model.config
    window = getattr(config, "sliding_window", None)
    layers = getattr(config, "layer_types", None)
    if window and not layers:
        return additive(visible & (distance < window))
    if window and "sliding_attention" in (layers or ()):
        sliding = additive(visible & (distance < window))
        return {"full_attention": additive(visible), "sliding_attention": sliding}
    return additive(visible)


class TreeCache(Cache):
    """Keys and values by layer, each (1, heads, slots, width), with one slot for each tree token."""

    def __init__(self) -> None:
        super().__init__(layers=[])
        self.states: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}

    def update(self, key_states: Any, value_states: Any, layer_idx: int, *args: Any, **kwargs: Any) -> Any:
        keys, values = key_states, value_states
        if layer_idx in self.states:
            old_keys, old_values = self.states[layer_idx]
            keys, values = torch.cat([old_keys, keys], dim=2), torch.cat([old_values, values], dim=2)
        self.states[layer_idx] = keys, values
        return keys, values

    def keep(self, slots: torch.Tensor) -> None:
        for layer, (keys, values) in self.states.items():
            self.states[layer] = keys[:, :, slots], values[:, :, slots]


class Prefilled(NamedTuple):
    """One prompt. Its slots are valid until the next one is taken."""

    logits: torch.Tensor
    cached_tokens: int
    cache: TreeCache
    slots: torch.Tensor


class _Branch(NamedTuple):
    shared: int
    tokens: Sequence[int]  # those after the shared prefix


def prefill(model: Any, prompts: Iterable[Sequence[int]], pass_tokens: int) -> Iterator[Prefilled]:
    cache = TreeCache()
    path = torch.arange(0)
    for branches in _passes(prompts, pass_tokens):
        kept = branches[0].shared
        cache.keep(path[:kept].to(model.device))
        path = torch.arange(kept)
        tokens = [token for branch in branches for token in branch.tokens]
        visible = torch.zeros(len(tokens), kept + len(tokens), dtype=torch.bool)
        positions = torch.arange(kept + len(tokens))
        paths, start = [], 0
        for shared, new in branches:
            end = start + len(new)
            path = torch.cat([path[:shared], torch.arange(kept + start, kept + end)])
            visible[start:end, path] = True
            positions[path] = torch.arange(len(path))
            paths.append(path)
            start = end
        distance = positions[kept:, None] - positions
        ends = torch.stack([path[-1] - kept for path in paths]).to(model.device)
        with _last_mlp_only_at(model, ends):
            logits = model(
                input_ids=torch.tensor([tokens], device=model.device),
                position_ids=positions[None, kept:].to(model.device),
                attention_mask=attention_mask(model, (visible & (distance >= 0))[None], distance[None]),
                cache=cache,
                logits_to_keep=ends,
            ).logits[0]
        for row, branch, slots in zip(logits, branches, paths, strict=True):
            yield Prefilled(row, branch.shared, cache, slots.to(model.device))


@contextmanager
def _last_mlp_only_at(model: Any, ends: torch.Tensor) -> Iterator[None]:
    """No later layer reads what the last one makes of a prompt's other tokens."""
    layers = getattr(model.base_model, "layers", None) or [None]
    mlp: Any = getattr(layers[-1], "mlp", None)
    if not hasattr(mlp, "down_proj"):  # a mixture of experts takes and returns more than the tokens
        yield
        return
    forward = mlp.forward
    mlp.forward = lambda states: torch.zeros_like(states).index_copy_(1, ends, forward(states[:, ends]))
    try:
        yield
    finally:
        del mlp.forward


def _passes(prompts: Iterable[Sequence[int]], pass_tokens: int) -> Iterator[list[_Branch]]:
    previous: Sequence[int] = ()
    branches: list[_Branch] = []
    size = 0
    for prompt in prompts:
        # The last token is always computed, since its logits are wanted.
        shared = min(shared_length(previous, prompt), len(prompt) - 1)
        branches.append(_Branch(shared, prompt[shared:]))
        size += len(prompt) - shared
        previous = prompt
        if size >= pass_tokens:
            yield branches
            branches, size = [], 0
    if branches:
        yield branches
