"""Which device and precision an embedded model runs in."""

import gc
from typing import Any

import torch
from transformers import AutoTokenizer

from generation.design.models import ModelSettings
from generation.engines.cpu_layers import PackedLinear, replace_linear_layers
from generation.engines.hub import load
from generation.engines.int8 import SAMPLE, use_int8
from generation.errors import InputError


def choose_device(settings: ModelSettings) -> torch.device:
    available = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    best = "cpu" if settings.dtype == "int8" else next(kind for kind, count in available.items() if count)
    device = torch.device(settings.device or best)
    if (device.index or 0) >= available[device.type]:
        raise InputError(f'This machine has no device "{device}" for {settings.model}. Remove `device`.')
    if settings.dtype == "int8" and not _is_x86_cpu(device):
        raise InputError('dtype = "int8" computes only on an x86 processor with AVX2. Remove it.')
    return device


def has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is several times slower than float32, so only real instructions count."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def _is_x86_cpu(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


def load_weights(auto_class: Any, settings: ModelSettings, auto_dtype: torch.dtype, **options: object) -> Any:
    # With int8, only the linear layers are narrowed, and that is done to the loaded model.
    dtype = auto_dtype if settings.dtype in ("auto", "int8") else getattr(torch, settings.dtype)
    model, report = load(auto_class, settings, dtype=dtype, output_loading_info=True, **options)
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise InputError(f"{settings.model} lacks weights, such as {min(report['missing_keys'])}.")
    return model.to(choose_device(settings)).eval()


def speed_up_linear_layers(model: Any, settings: ModelSettings) -> None:
    """Those that int8 leaves are packed like any others."""
    if settings.dtype == "int8":
        use_int8(model, load(AutoTokenizer, settings)(SAMPLE, return_tensors="pt"))
    if _is_x86_cpu(model.device) and (
        model.dtype == torch.float32 or (model.dtype == torch.bfloat16 and has_bfloat16(model.device))
    ):
        replace_linear_layers(model, PackedLinear)


def free_memory() -> None:
    gc.collect()
    if torch.accelerator.is_available():
        torch.accelerator.empty_cache()
