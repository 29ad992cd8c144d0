"""Hashes that tell whether a step's inputs have changed."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PACKAGES = Path(__file__).parents[1]
SOURCE_SUFFIXES = {".py", ".sql", ".yml", ".stan", ".j2"}


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@cache
def code_fingerprint(package: str) -> str:
    """So that an upgrade of Asch rebuilds what the older code made."""
    folder = PACKAGES / package
    sources = sorted(path for path in folder.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    return fingerprint(
        [(str(path.relative_to(folder)), path.read_text(encoding="utf-8")) for path in sources]
    )


def cached(name: str, make: Callable[[Path], bytes]) -> bytes:
    """A file of the user's cache, made on first use. `make` gets a scratch folder."""
    saved = user_cache_path("asch", ensure_exists=True) / name
    if not saved.exists():
        with tempfile.TemporaryDirectory(dir=saved.parent) as scratch:
            unfinished = Path(scratch) / name
            unfinished.touch(0o600)
            unfinished.write_bytes(make(Path(scratch)))
            unfinished.replace(saved)
    return saved.read_bytes()
