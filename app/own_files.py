"""The files that Asch itself writes in a study's folder. In someone else's study, any might be a link."""

from collections.abc import Iterable
from pathlib import Path

WAREHOUSE = "warehouse.duckdb"
OWN_FILES = (WAREHOUSE, f"{WAREHOUSE}.wal", "labels.jsonl", "validation.jsonl")


class LinkError(OSError):
    """A link stands where Asch would read or write a file of its own."""


def refuse_links(paths: Iterable[Path]) -> None:
    """Also a link that stays inside the study, since that could lead to the store."""
    for path in paths:
        if path.is_symlink():
            raise LinkError(
                f"{path} is a link to {path.readlink()}, and Asch follows none among its own files. "
                "Remove the link, or put the real file or folder in its place."
            )


def write_anew(path: Path, content: bytes) -> None:
    """Replaces a link, where a plain write would go through it."""
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(content)
