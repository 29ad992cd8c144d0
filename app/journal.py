"""What people enter in the app: append-only JSON Lines files in the study folder."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from app.study import Row


def append(path: Path, entry: Row) -> None:
    """Returns once the entry is on disk."""
    line = json.dumps({**entry, "labelled_at": datetime.now(UTC).isoformat(timespec="seconds")}) + "\n"
    with path.open("ab+") as file:
        file.seek(max(file.tell() - 1, 0))
        torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * torn + line.encode())
        file.flush()
        os.fsync(file.fileno())


def latest(path: Path, annotator: str, key: Sequence[str]) -> dict[tuple[str, ...], Row]:
    """The annotator's last entry for each key. A line torn by a crash was never confirmed: skip it."""
    entries = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValueError):
            entry = json.loads(line)
            if entry["annotator"] == annotator:
                entries[tuple(entry[column] for column in key)] = entry
    return entries
