"""Attention that reads each key once, however many heads share it, and skips those that a mask hides."""

from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

GROUPED = "asch_grouped"
_CHUNK = 32  # queries
# Only a model's own attention applies these. Short prompts, or the rounding of bfloat16, can hide their loss.
_UNSUPPORTED = ("softcap", "s_aux", "sinks", "position_bias", "indices", "block_indices")


def _attend(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
    if any(options.get(name) is not None for name in _UNSUPPORTED):
        raise NotImplementedError("This model's attention takes more than a mask and a scale.")
    scale = options.get("scaling")
    if query.shape[2] == 1:
        return _grouped(query, key, value, attention_mask, scale), None
    if query.device.type != "cpu" or attention_mask is None:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    # A few neighbouring tokens of a prefix tree see only a small part of it.
    outputs = []
    for queries, mask in zip(query.split(_CHUNK, dim=2), attention_mask.split(_CHUNK, dim=2), strict=True):
        seen = (mask.amax(dim=(0, 1, 2)) == 0).nonzero().flatten()
        keys, values = key.index_select(2, seen), value.index_select(2, seen)
        outputs.append(_grouped(queries, keys, values, mask.index_select(3, seen), scale))
    return torch.cat(outputs, dim=1), None


def _grouped(query: Any, key: Any, value: Any, mask: Any, scale: float | None) -> torch.Tensor:
    """Under a mask, transformers copies the whole cache for each head of a group. The group's heads can
    instead stand in for further queries."""
    rows, heads, tokens, width = query.shape
    grouped = query.reshape(rows, key.shape[1], -1, width)
    mask = mask if tokens == 1 else mask.repeat(1, 1, heads // key.shape[1], 1)
    output = torch.nn.functional.scaled_dot_product_attention(grouped, key, value, mask, scale=scale)
    return output.reshape(rows, heads, tokens, -1).transpose(1, 2)


AttentionInterface.register(GROUPED, _attend)
