"""Linear layers whose weights oneDNN has laid out once for this processor."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

USUAL_ROWS = 256  # oneDNN chooses a layout for so many tokens at once


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), USUAL_ROWS)
        self.bias = linear.bias

    @cached_property
    def weight(self) -> Tensor:
        """For the few architectures that read a layer's weights themselves."""
        return self._weight.to_dense()

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._weight, self.bias, "none", [], "")


def replace_linear_layers(model: Any, replacement: Callable[[nn.Linear], nn.Module]) -> None:
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        model.set_submodule(name, replacement(model.get_submodule(name)))
