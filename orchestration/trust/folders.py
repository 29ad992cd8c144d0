"""Where Asch keeps what only it opens. Imports little, so that the servers' commands start quickly."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from app.own_files import OWN_FILES, refuse_links
from generation.errors import InputError

PRIVATE = ".asch"


def private_folder(study: Path) -> Path:
    """Made if need be, and checked to be safe to write in."""
    if "?" in str(study):
        raise InputError(
            f"DuckDB cannot write to {study}, because of the `?` in that path. Rename the folder."
        )
    folder = study / PRIVATE
    refuse_links([folder, *(study / name for name in OWN_FILES)])
    folder.mkdir(exist_ok=True)
    for parent, folders, files in os.walk(folder):
        refuse_links(Path(parent, name) for name in folders + files)
    return folder


def cached(name: str, make: Callable[[Path], bytes], edits_of: str | None = None) -> bytes:
    """A file of the user's cache, made on first use. `make` gets a scratch folder.

    Of the files that are `edits_of` one thing, only the latest of each suffix is kept.
    """
    saved = user_cache_path("asch") / (edits_of or "") / name
    if not saved.exists():
        saved.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=saved.parent) as scratch:
            unfinished = Path(scratch) / name
            unfinished.touch(0o600)
            unfinished.write_bytes(make(Path(scratch)))
            for earlier in saved.parent.glob(f"*{saved.suffix}") if edits_of else ():
                earlier.unlink(missing_ok=True)
            unfinished.replace(saved)
    return saved.read_bytes()
