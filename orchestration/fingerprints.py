"""Hashes that tell whether a step's inputs have changed."""

import hashlib
import json
from functools import cache
from pathlib import Path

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
