"""Tables that are rows of cells under a header: CSV, TSV and xlsx."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from generation.errors import InputError
from generation.inputs.files.layout import Layout, find_header
from generation.inputs.files.source import MAX_FIELD_CHARACTERS, check_rows, check_size, read_text
from generation.inputs.files.table import Table

HEADER_SEARCH_ROWS = 30
DELIMITERS = ",;\t|"
BATCH_ROWS = 500  # few enough Python objects at a time to keep the garbage collector idle

Rows = Iterator[list[str]]


def read_delimited(path: Path, layouts: Sequence[Layout]) -> Table:
    """The header is the first line that some delimiter splits into the columns that are needed."""
    csv.field_size_limit(MAX_FIELD_CHARACTERS)
    lines = io.TextIOWrapper(io.BytesIO(read_text(path).encode()), encoding="utf-8")
    top = [lines.readline(MAX_FIELD_CHARACTERS) for _ in range(HEADER_SEARCH_ROWS)]
    headers = [
        next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        for line in top
        for delimiter in DELIMITERS
    ]
    index, layout = find_header(path, headers, layouts)
    above, delimiter = divmod(index, len(DELIMITERS))
    lines.seek(0)
    reader = csv.reader(
        islice(lines, above + 1, None), delimiter=DELIMITERS[delimiter], skipinitialspace=True, strict=True
    )
    return _table(path, layout, headers[index], _strictly(reader, path, above + 2), above + 2, delimited=True)


def _strictly(reader: Rows, path: Path, first_row: int) -> Rows:
    done = 0
    try:
        for row in reader:
            yield row
            done += 1
    except csv.Error as error:
        raise InputError(
            f"{path}, row {first_row + done}: {error}. A cell holds at most {MAX_FIELD_CHARACTERS:,} "
            'characters; one that starts with " must end with it, and each " inside is doubled.'
        ) from error


def read_workbook(path: Path, layouts: Sequence[Layout]) -> Table:
    """The table is on the one sheet that has the columns that are needed."""
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles that it skips
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        top = [
            (sheet, number, row)
            for sheet in sheets
            for number, row in enumerate(islice(_sheet_rows(sheet), HEADER_SEARCH_ROWS), start=1)
        ]
        index, layout = find_header(path, [row for _, _, row in top], layouts)
        sheet, number, header = top[index]
        for other, _, row in top:
            if other is not sheet and not layout.missing(row):
                raise InputError(
                    f"{path}: the sheets {sheet.title!r} and {other.title!r} both have a table. Keep one."
                )
        return _table(path, layout, header, islice(_sheet_rows(sheet), number, None), number + 1)


def _sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs record a smaller size than the sheet has
    return ([_shown(cell) for cell in row] for row in sheet.iter_rows())


def _shown(cell: Any) -> str:
    """A cell as it was typed: a spreadsheet stores 50% as 0.5, and may store 007 as 7."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) in (int, float) and cell.number_format.endswith("%"):
        return f"{value * 100:.12g}%"
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)


def _table(
    path: Path, layout: Layout, header: list[str], rows: Rows, first_row: int, delimited: bool = False
) -> Table:
    positions = layout.locate(header, path)
    batches = [pa.array([], pa.large_list(pa.large_string()))]
    while batch := list(islice(rows, BATCH_ROWS)):
        batches.append(pa.array(batch, batches[0].type))
        check_rows(path, (len(batches) - 2) * BATCH_ROWS + len(batch))
    grid = pa.concat_arrays(batches)
    del batches
    starts, widths = grid.offsets.to_numpy()[:-1], np.diff(grid.offsets)
    index = pd.RangeIndex(first_row, first_row + len(grid))

    def column(position: int) -> pd.Series:
        cells = grid.values.take(pa.array(starts + position, mask=widths <= position))
        return pd.Series(cells, index=index, dtype="str")

    table = Table(path, layout, pd.DataFrame({name: column(at) for name, at in positions.items()}))
    named = max(position for position, name in enumerate(header) if name.strip()) + 1
    beyond = pc.list_slice(grid, named)
    filled = pc.not_equal(pc.utf8_trim_whitespace(beyond.flatten()), "")
    overflowing = index[pc.list_parent_indices(beyond).filter(filled).to_numpy()]
    # Files that were joined end to end repeat their header.
    repeats = np.logical_and.reduce([table.cells[name] == header[at] for name, at in positions.items()])
    too_wide = index.isin(overflowing)
    if delimited and (widths > len(header)).any():
        # A stray separator may push only a blank cell out. Some programs end every row with one.
        written = ~repeats & np.logical_or.reduce([table.text(name).notna() for name in positions])
        too_wide |= written & (widths > max(len(header), widths[written].min(initial=widths.max())))
    table.refuse(
        pd.Series(too_wide, index=index),
        "has more cells than the header has names. Put quotes around a cell that holds the separator.",
    )
    return Table(path, layout, table.cells[~repeats])
