"""Attention for decoding that reads each key once, however many heads share it."""

from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

GROUPED = "asch_grouped"


def _attend(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
    """Under a mask, transformers copies the whole cache for each head of a group. One token's heads can
    instead stand in for a sequence of queries."""
    rows, heads, tokens, width = query.shape
    if tokens > 1:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    grouped = query.reshape(rows, key.shape[1], -1, width)
    output = torch.nn.functional.scaled_dot_product_attention(
        grouped, key, value, attention_mask, scale=options.get("scaling")
    )
    return output.reshape(rows, 1, heads, -1), None


AttentionInterface.register(GROUPED, _attend)
