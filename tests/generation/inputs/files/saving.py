"""One table, saved in each of the ways that people save tables."""

import csv
import io
import json

import openpyxl
import pandas as pd


def delimited(rows, delimiter=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerows(rows)
    return text.getvalue().replace("\r\n", newline)


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def untidy(rows):
    blank = [""] * len(rows[0])
    header = [f" {name.replace('_', ' ').title()} " for name in rows[0]]
    return [["Study 3, final; do not edit"], [], header, blank, *rows[1:], [], blank]


FORMS = {
    "plain.csv": lambda rows: delimited(rows).encode(),
    "excel.CSV": lambda rows: delimited(rows, ";", "\r\n").encode("utf-8-sig"),
    "mac.csv": lambda rows: delimited(rows, ",", "\r").encode(),
    "unicode.txt": lambda rows: delimited(rows, "\t", "\r\n").encode("utf-16"),
    "tabs.tsv": lambda rows: delimited(rows, "\t").encode(),
    "untidy.csv": lambda rows: delimited(untidy(rows)).encode(),
    "joined.csv": lambda rows: delimited([*rows[:2], rows[0], *rows[2:]]).encode(),
    "indexed.csv": lambda rows: pd.DataFrame(records(rows)).to_csv().encode(),
    "array.json": lambda rows: json.dumps(records(rows), indent=2).encode("utf-8-sig"),
    "lines.jsonl": lambda rows: "\r\n\r\n".join(map(json.dumps, records(rows))).encode(),
    "table.parquet": lambda rows: pd.DataFrame(records(rows)).to_parquet(),
    "book.xlsx": lambda rows: workbook([["Notes"]], untidy(rows)),
}


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rows_of(frame, *columns):
    chosen = frame[list(columns or frame.columns)].astype(object)
    return [tuple(row) for row in chosen.where(chosen.notna(), None).to_numpy()]
