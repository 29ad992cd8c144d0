"""Where a model's files come from: a commit on the Hugging Face hub, or a local folder."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from generation.design.models import FINGERPRINT, ModelSettings
from generation.errors import InputError

_MODEL_FILES = {".json", ".jinja", ".txt", ".model", ".safetensors", ".bin"}
_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_SAMPLES, _SAMPLE_BYTES = 2048, 16384  # a file of up to 32 MiB is hashed whole


def current_revision(settings: ModelSettings) -> str:
    if Path(settings.model).is_absolute():
        return _fingerprint(Path(settings.model))
    from huggingface_hub import hf_hub_download

    # The hub's cache keeps each file under its commit, so this also works offline.
    with _explained(settings):
        return Path(hf_hub_download(settings.model, "config.json", revision=settings.revision)).parent.name


def source_revision(settings: ModelSettings) -> str | None:
    """The revision to ask the hub for. A folder's fingerprint means nothing there."""
    return None if Path(settings.model).is_absolute() else settings.revision


def load(auto_class: Any, settings: ModelSettings, **options: object) -> Any:
    """A transformers config, tokenizer or model at the pinned revision, with remote code off."""
    from transformers.utils import logging

    logging.disable_progress_bar()
    with _explained(settings):
        return auto_class.from_pretrained(
            settings.model, revision=source_revision(settings), trust_remote_code=False, **options
        )


def fetch_one_copy(settings: ModelSettings) -> None:
    """Where a repository has its weights twice, as Mistral's do, download the copy that is loaded.

    SGLang downloads every safetensors file, unless the hub's cache already holds a whole copy.
    """
    if Path(settings.model).is_absolute():
        return
    from huggingface_hub import hf_hub_download, list_repo_files

    def fetch(name: str) -> Path:
        with _explained(settings):
            return Path(hf_hub_download(settings.model, name, revision=settings.revision))

    try:
        files = set(list_repo_files(settings.model, revision=settings.revision))
    except Exception:  # offline, the cache may do; the hub's and its transport's errors share no base
        return
    needed = (
        set(json.loads(fetch(_INDEX).read_bytes())["weight_map"].values()) if _INDEX in files else {_WEIGHTS}
    )
    if needed < {name for name in files if name.endswith(".safetensors")}:
        for name in sorted(needed):
            fetch(name)


def _fingerprint(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise InputError(f"The model folder {folder} has no config.json. Correct `model` in study.toml.")
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.suffix in _MODEL_FILES and path.is_file()):
        size = path.stat().st_size
        digest.update(f"{path.name} {size}\n".encode())
        with path.open("rb") as file:
            for offset in range(0, size, max(_SAMPLE_BYTES, size // _SAMPLES)):
                file.seek(offset)
                digest.update(file.read(_SAMPLE_BYTES))
    return FINGERPRINT + digest.hexdigest()[:40]


@contextmanager
def _explained(settings: ModelSettings) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"Cannot load the model {settings.model!r}. Check its name and revision, run `hf auth login` "
            f"if it is gated, or give a local folder. The cause: {cause}"
        ) from error
