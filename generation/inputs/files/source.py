"""Opening a user's file, within limits that are far above any real study's needs."""

from pathlib import Path

import webencodings

from generation.errors import InputError

MAX_FILE_BYTES = 2**30
MAX_ROWS = 20_000_000
MAX_FIELD_CHARACTERS = 1_000_000


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Paths are relative to the study's folder.")
    check_size(path, path.stat().st_size)


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: holds {size:,} bytes of data, and the limit is {MAX_FILE_BYTES:,}. "
            "Leave out unused columns, or split the study."
        )


def check_rows(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path}: has more than the limit of {MAX_ROWS:,} rows. Split the study.")


def read_text(path: Path) -> str:
    """The file as UTF-8, or as the UTF-16 that its byte-order mark declares."""
    check_file(path)
    try:
        return webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{path}, line {line}: the text is not UTF-8. Save the file as UTF-8 ("CSV UTF-8" in Excel).'
        ) from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
