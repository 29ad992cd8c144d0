"""Recognising a kind of file by the names of its columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from generation.errors import InputError
from generation.inputs.files.names import composed


class MissingColumnError(InputError):
    """The file fits none of the layouts."""

    def __init__(self, message: str, *, is_near: bool = False) -> None:
        super().__init__(message)
        self.is_near = is_near  # it has most of one layout's columns


def spelling_key(name: str) -> str:
    """The same for `Question ID`, `questionId` and `question_id`."""
    return re.sub(r"[\W_]+", "", composed(name)).casefold()


@dataclass(frozen=True)
class Layout:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    descriptive: tuple[str, ...] = ()  # optional, and no result depends on them

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional + self.descriptive

    def missing(self, header: Iterable[str]) -> list[str]:
        present = set(map(spelling_key, header))
        return [name for name in self.required if spelling_key(name) not in present]

    def locate(self, header: Sequence[str], path: Path) -> dict[str, int]:
        """The position of each of the layout's columns that the header has."""
        known = {spelling_key(name): name for name in self.columns}
        keys = [spelling_key(name) for name in header]
        absent = set(map(spelling_key, self.optional)).difference(keys)
        positions: dict[str, int] = {}
        for position, key in enumerate(keys):
            if key in known:
                if positions.setdefault(known[key], position) != position:
                    raise InputError(f"{path}: has two columns named {known[key]}. Remove one.")
            # Ignoring a misspelt optional column would silently put its default in every row.
            elif near := get_close_matches(key, absent, n=1, cutoff=0.9):
                raise InputError(
                    f"{path}: the column {header[position]!r} looks like {known[near[0]]}. "
                    "Rename it to that, or to something unlike it if it is not meant."
                )
        return positions


def find_header(
    path: Path, headers: Sequence[Sequence[str]], layouts: Sequence[Layout]
) -> tuple[int, Layout]:
    """The first of the candidate headers that has all the columns of a layout, and that layout."""
    if not any(name.strip() for header in headers for name in header):
        raise InputError(f"{path}: the file is empty.")
    for index, header in enumerate(headers):
        for layout in layouts:
            if not layout.missing(header):
                return index, layout
    nearest, header = max(
        ((layout, header) for header in headers if any(header) for layout in layouts),
        key=lambda pair: (len(pair[0].required) - (lacks := len(pair[0].missing(pair[1]))), -lacks),
    )
    inner = {name for layout in layouts for name in layout.columns if "." in name}
    found = ", ".join(repr(name[:40]) for name in header[:20] if name and name not in inner)
    raise MissingColumnError(
        f"{path}: has no column named {' or '.join(nearest.missing(header))}. "
        f"It needs {', '.join(nearest.required)}; found {found}.",
        is_near=2 * len(nearest.missing(header)) < len(nearest.required),
    )
