"""The one reader of every table that a user brings."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from generation.errors import InputError
from generation.inputs.files.grids import read_delimited, read_workbook
from generation.inputs.files.layout import Layout
from generation.inputs.files.records import read_json, read_parquet
from generation.inputs.files.source import MAX_FIELD_CHARACTERS, check_file
from generation.inputs.files.table import Table

RECORD_READERS = {".json": read_json, ".jsonl": read_json, ".ndjson": read_json, ".parquet": read_parquet}
READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    **RECORD_READERS,
    ".xlsx": read_workbook,
}


def read_table(path: Path, *layouts: Layout) -> Table:
    """The file's columns of the first layout that it fits, without its empty rows."""
    check_file(path)
    suffix = path.suffix.lower()
    if suffix not in READERS:
        raise InputError(f"{path}: the name must end in the file's format, one of {', '.join(READERS)}.")
    try:
        table = READERS[suffix](path, layouts)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook alone raises a dozen unrelated types
        raise InputError(f"{path}: cannot be read as a {suffix} file ({error}). Save it again.") from error

    filled = pd.Series(False, index=table.cells.index)
    for name, cells in table.cells.items():
        text = cells.map(str, na_action="ignore") if cells.dtype == object else cells
        table.refuse(
            text.str.len() > MAX_FIELD_CHARACTERS,
            f"{name} is longer than the limit of {MAX_FIELD_CHARACTERS:,} characters.",
        )
        filled |= text.notna() & (text.str.strip() != "")
    if not filled.any():
        raise InputError(f"{path}: has a header but no rows.")
    return replace(table, cells=table.cells[filled])
