"""Every engine behind one door. Importing this loads neither torch nor transformers."""

import shlex
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from generation.calls import Request
from generation.design.models import ModelSettings
from generation.engines.base import Engine, Server
from generation.errors import InputError


def resolve_revision(settings: ModelSettings) -> str | None:
    """The hub commit, a local folder's fingerprint, or for an API whatever the study says."""
    if not settings.can.name_its_weights:
        return settings.revision
    from generation.engines.hub import current_revision

    return current_revision(settings)


def resolve_dtype(settings: ModelSettings) -> str:
    """What `dtype = "auto"` means on this machine."""
    return import_module(settings.can.module).auto_dtype(settings)


def check_model(settings: ModelSettings) -> None:
    """Raise InputError if the model cannot work as set. Loads no weights."""
    if not _is_installed(settings):
        command = shlex.join([sys.executable, "-m", "pip", "install", "asch[local]"])
        raise InputError(
            f"The {settings.engine} engine needs PyTorch, which is not installed. Run: {command}"
        )
    import_module(settings.can.module).check(settings)


def open_engine(settings: ModelSettings, log_folder: Path, server: Server | None = None) -> Engine:
    """Load the weights, or start or reach the server. The caller closes the engine."""
    return import_module(settings.can.module).start(settings, log_folder, server)


def token_encoder(settings: ModelSettings) -> Callable[[Request], list[int]] | None:
    """The tokens that the engine would compute for a request; None where no tokenizer is known."""
    encoder = _is_installed(settings) and settings.can.encoder
    return resolve_name(encoder)(settings).tokens if encoder else None


def _is_installed(settings: ModelSettings) -> bool:
    return not settings.can.embedded or find_spec("torch") is not None
