"""Whether a model gives the same logits packed as it does plainly, found by trying it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from generation.calls import Generate
from generation.engines.attention import GROUPED
from generation.engines.decoding import Continuation, decode
from generation.engines.packing import prefill

# They share a start and end alike, so only attention to the right tokens tells them apart.
_PROMPTS = (
    (11, 12, 13, 14, 15, 16, 17, 18, 40),
    (11, 12, 13, 21, 22, 23, 24, 40),
    (11, 12, 13, 21, 22, 31, 32, 33, 34, 40),
)
_PASS_TOKENS = 12  # two prompts in one pass, and the third from the cache
_WINDOW = 4
# As a share of the distance between two prompts' logits. Rounding in bfloat16 takes up to 0.09 of it.
_TOLERANCE = {2: 0.3, 4: 0.01}  # by the bytes of a number


class _Recording(Continuation):
    """Continues with a fixed token, and keeps the logits that it was given."""

    def __init__(self, prompt_tokens: int) -> None:
        super().__init__(Generate((), 2), prompt_tokens, 0, set())
        self.logits: list[torch.Tensor] = []

    def extend(self, logits: torch.Tensor) -> None:
        self.logits.append(logits.float().cpu())
        self.tokens.append(_PROMPTS[0][-1])


def prepare_to_pack(model: Any) -> bool:
    """Give a model that was loaded with eager attention the fastest kind that packs rightly, if any does."""
    config = model.config
    # What these do shows only in long prompts: the rotary embeddings change with the longest in the pass.
    rope = str(getattr(config, "rope_parameters", ""))
    layers = set(getattr(config, "layer_types", None) or ())
    if "dynamic" in rope or "longrope" in rope or layers - {"full_attention", "sliding_attention"}:
        return False
    if not model.is_backend_compatible() or config.get_text_config() is not config:
        return False
    with torch.inference_mode(), _narrow_window(config):
        plain = torch.stack([_plain_logits(model, prompt) for prompt in _PROMPTS])
        allowed = _TOLERANCE[model.dtype.itemsize] * torch.pdist(_centred(plain)).min()
        for attention in (GROUPED, "eager"):
            model.set_attn_implementation(attention)
            try:
                packed = _packed_logits(model)
            except Exception:  # an architecture may refuse the mask or the cache in any way
                continue
            if _centred(packed - plain).norm(dim=1).max() <= allowed:
                return True
    return False


def _centred(logits: torch.Tensor) -> torch.Tensor:
    """One row for each prompt. A shift of all the logits changes no probability."""
    return (logits - logits.mean(dim=-1, keepdim=True)).flatten(1)


def _plain_logits(model: Any, prompt: tuple[int, ...]) -> torch.Tensor:
    tokens = torch.tensor([[*prompt, prompt[-1]]], device=model.device)
    return model(input_ids=tokens, use_cache=False).logits[0, -2:].float().cpu()


def _packed_logits(model: Any) -> torch.Tensor:
    rows = [_Recording(len(prompt)) for prompt in _PROMPTS]
    started = zip(rows, prefill(model, _PROMPTS, _PASS_TOKENS), strict=True)
    list(decode(model, started, len(rows), max(map(len, _PROMPTS)) + 2))
    return torch.stack([torch.stack(row.logits) for row in rows])


@contextmanager
def _narrow_window(config: Any) -> Iterator[None]:
    """A sliding window must be shorter than the prompts, or a wrong one would not show."""
    window = getattr(config, "sliding_window", None)
    if window:
        config.sliding_window = _WINDOW
    try:
        yield
    finally:
        if window:
            config.sliding_window = window
