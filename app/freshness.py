"""Whether a study was edited after its results were made. Imports little, for the sake of `asch sql`."""

import hashlib
import os
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import duckdb

from app.own_models import own_files

TABLE = "study_files"
STUDY_FILE = "study.toml"


class StudyFile(NamedTuple):
    path: str
    bytes: int
    modified_ns: int
    sha256: str


def snapshot(folder: Path, paths: Iterable[Path]) -> list[StudyFile]:
    """Take it before the files are read, so that a save in between shows as a change."""
    files = []
    for path in dict.fromkeys(paths):
        if path.is_file():
            status = path.stat()
            name = path.relative_to(folder) if path.is_relative_to(folder) else path
            digest = _digest(path, status.st_ctime_ns)
            files.append(StudyFile(name.as_posix(), status.st_size, status.st_mtime_ns, digest))
    return files


def record(warehouse: duckdb.DuckDBPyConnection, files: Sequence[StudyFile]) -> None:
    warehouse.execute(
        f"create or replace table {TABLE} (path text, bytes int8, modified_ns int8, sha256 text)"
    )
    warehouse.executemany(f"insert into {TABLE} values (?, ?, ?, ?)", files)


def staleness(folder: Path, warehouse: duckdb.DuckDBPyConnection) -> str | None:
    """A sentence that says that the results are older than the study, if they are."""
    is_recorded = warehouse.execute(f"select 1 from duckdb_tables() where table_name = '{TABLE}'").fetchall()
    if not is_recorded or not (folder / STUDY_FILE).exists():  # results may be shared without their study
        return None
    files = [StudyFile(*row) for row in warehouse.execute(f"from {TABLE}").fetchall()]
    added = {path.relative_to(folder).as_posix() for path in own_files(folder)} - {it.path for it in files}
    if changed := [*(file.path for file in files if _has_changed(folder, file)), *sorted(added)]:
        return (
            f"These results are older than the study: {', '.join(changed)} changed after they were made. "
            "Run `asch run` to renew them."
        )
    return None


def warn_if_stale(folder: Path, warehouse: duckdb.DuckDBPyConnection) -> str | None:
    """On stderr, so that piped output stays clean."""
    if sentence := staleness(folder, warehouse):
        print("".join(filter(str.isprintable, sentence)), file=sys.stderr)
    return sentence


def _has_changed(folder: Path, file: StudyFile) -> bool:
    path = folder / file.path
    try:
        status = path.stat()
        if status.st_size != file.bytes or not path.is_file():
            return True
        # A copy has new times and the same content.
        return status.st_mtime_ns != file.modified_ns and _digest(path, status.st_ctime_ns) != file.sha256
    except OSError:
        # A file outside the folder stays behind when the study is moved.
        is_outside = os.path.relpath(path, folder).startswith(os.pardir + os.sep)
        return not (is_outside or path.is_symlink())


@lru_cache(maxsize=256)
def _digest(path: Path, version: int) -> str:
    """The app asks at every click."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
