"""Linear layers that compute in 8 bits, with a scale for each output and one for each token.

A few of a token's values are far larger than the rest, which one scale would round to nothing. Two
changes that keep the product prevent it. Inputs that are large in a sample text are divided, and their
weights multiplied. Then both sides are turned by the same rotation, which spreads what is left.
"""

from collections.abc import Mapping
from functools import cache
from statistics import median
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from generation.engines.cpu_layers import USUAL_ROWS, replace_linear_layers
from generation.errors import InputError

SAMPLE = (
    "Why do leaves change colour in autumn? Many people think that frost does it, but that is wrong. As the "
    "days shorten, a tree stops making chlorophyll, and the yellow pigments that were there all along begin "
    "to show.\n\nIs 17 a prime number? Yes: only 1 and 17 divide it."
)
_BLOCK = 64
_SPIKE = 8  # times the size of the usual token


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, damping: Tensor, round_inputs: "InputRounder") -> None:
        super().__init__()
        # Without VNNI, two products are added in 16 bits, which weights of 8 bits could overflow.
        capabilities = torch.cpu.get_capabilities()
        largest = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        weight = torch.empty_like(linear.weight, dtype=torch.int8)
        self._scales = torch.empty(linear.out_features)
        for start in range(0, linear.out_features, 128):  # so many rows stay in the processor's cache
            rows = slice(start, start + 128)
            weight[rows], self._scales[rows, None] = _rounded(linear.weight[rows] / damping, largest)
        self._weight = torch.ops.onednn.qlinear_prepack(weight, [USUAL_ROWS, linear.in_features])
        self._zero_points = torch.zeros(linear.out_features, dtype=torch.long)
        self._damping, self._round_inputs = damping, round_inputs
        self.bias = linear.bias

    @property
    def weight(self) -> Tensor:
        raise InputError('This model reads its layers\' weights itself, so it cannot have dtype = "int8".')

    def forward(self, inputs: Tensor) -> Tensor:
        levels, scales = self._round_inputs(inputs, self._damping)
        weights = (self._weight, self._scales, self._zero_points)
        outputs = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, *weights, None, 1.0, 0, inputs.dtype, "none", [], ""
        ).mul_(scales)
        return outputs if self.bias is None else outputs.add_(self.bias)


class InputRounder:
    """Remembers its last input, since queries, keys and values are all made from the same one."""

    def __init__(self) -> None:
        self._inputs: Tensor | None = None

    def __call__(self, inputs: Tensor, damping: Tensor) -> tuple[Tensor, Tensor]:
        if inputs is not self._inputs or not torch.equal(damping, self._damping):
            levels, scales = _rounded(inputs * damping, 127)
            self._inputs, self._result = inputs, (levels.add_(128).to(torch.uint8), scales)
            self._damping: Tensor = damping
        return self._result


@torch.no_grad()
def use_int8(model: Any, sample: Mapping[str, Tensor]) -> None:
    """`sample` is the model's input for the sample text. Layers that 8 bits would harm most are left."""
    seen, rounder = _inputs_seen(model, sample), InputRounder()
    usual_size = median(linear.weight.numel() for linear in seen)

    def narrowed(linear: nn.Linear) -> nn.Module:
        inputs = seen.pop(linear, None)
        # Small layers, those of keys and values, add as much error as the others and save little time.
        if inputs is None or linear.in_features % _BLOCK or linear.weight.numel() < usual_size / 2:
            return linear
        return linear if _has_spike(inputs) else Int8Linear(linear, _damping(inputs), rounder)

    replace_linear_layers(model, narrowed)


def _inputs_seen(model: Any, sample: Mapping[str, Tensor]) -> dict[nn.Linear, Tensor]:
    seen: dict[nn.Linear, Tensor] = {}

    def note(linear: nn.Linear, arguments: tuple[Tensor, ...]) -> None:
        seen.setdefault(linear, arguments[0].flatten(end_dim=-2))

    hooks = [layer.register_forward_pre_hook(note) for layer in model.modules() if type(layer) is nn.Linear]
    model(**sample)
    for hook in hooks:
        hook.remove()
    return seen


def _has_spike(inputs: Tensor) -> bool:
    """A few layers make the first token huge. All later ones attend to it, and so to its errors."""
    sizes = inputs.float().norm(dim=1)
    return bool(sizes.max() > _SPIKE * sizes.median())


def _damping(inputs: Tensor) -> Tensor:
    """A factor for each input that takes its usual size to the square root of it."""
    power = inputs.float().square().mean(dim=0)
    relative = (power / power.median()).nan_to_num(1.0, posinf=1.0) + 0.1
    # Powers of two, since multiplying by them rounds nothing.
    return (-relative.log2() / 4).round().exp2().to(inputs.dtype)


def _rounded(values: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Each row, rotated, as whole numbers up to `largest`, and the scale that restores it."""
    # Values from all along the row are mixed, because neighbours, such as one head's, are large together.
    blocks = values.reshape(-1, _BLOCK, values.shape[-1] // _BLOCK)
    turned = (_rotation(values.dtype) @ blocks).view(values.shape)
    scales = turned.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-20) / largest
    return turned.div_(scales).round_().clamp_(-largest, largest), scales


@cache
def _rotation(dtype: torch.dtype) -> Tensor:
    return torch.tensor(hadamard(_BLOCK) / _BLOCK**0.5, dtype=dtype)
