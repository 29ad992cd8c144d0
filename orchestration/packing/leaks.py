"""A last look for what must not leave the machine, in the texts that a pack has to keep as they are."""

import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from huggingface_hub import get_token

from app.warehouse import attached
from generation.design.study import Study
from generation.errors import InputError
from orchestration.trust.key_marks import Mark, keys_now, remembered_keys
from orchestration.workspace import about_model

_SHORTEST_KEY = 8  # a shorter one is a placeholder, and may be part of any word
_QUOTED_PATH = re.compile(r"""['"](~?/[^'"\n]{1,250})['"]""")


def known_keys(study: Study) -> set[Mark]:
    """Those that are set now, and those that any run had. A key that is neither stops the export."""
    keys = keys_now(study)
    for name, model in study.used_models().items():
        if (variable := model.api_key_env) and variable not in keys and not remembered_keys(variable):
            with about_model(study.model_name(name)):
                raise InputError(
                    "set the variable that api_key_env names, so that the zip can be searched for that key. "
                    "If the key has been revoked, any value will do."
                )
    values = (*keys.values(), get_token() or "")
    return {*remembered_keys(), *(Mark.of(key) for key in values if len(key) >= _SHORTEST_KEY)}


def local_paths(folders: Sequence[Path], own_models: Sequence[Path]) -> set[Mark]:
    """What lies in these folders, and the paths on this machine that a study's own dbt models name."""
    quoted = (path for file in own_models for path in _QUOTED_PATH.findall(file.read_text(errors="replace")))
    parents = {path: Path(path).expanduser().parent for path in quoted}
    named = [path for path, parent in parents.items() if parent != parent.parent and parent.is_dir()]
    return set(map(Mark.of, [*named, *(f"{folder}/" for folder in folders if folder != folder.parent)]))


def members_holding(marks: Collection[Mark], members: Sequence[Path], store: Path) -> Iterator[Path]:
    for member in members if marks else ():
        if member == store:
            with attached(store, "store") as connection:
                tables = connection.sql("show tables from store").fetchall()
                found = any(_table_holds(connection, f"store.{table}", marks) for (table,) in tables)
        elif member.suffix.lower() == ".parquet":  # compression hides a text from a search of the bytes
            with duckdb.connect() as connection:
                connection.register("member", pq.read_table(member))
                found = _table_holds(connection, "member", marks)
        else:
            # Without its zeros, UTF-16 reads as ASCII.
            texts = (content.replace(b"\0", b"").decode(errors="replace") for content in _contents(member))
            found = any(mark.is_in(text) for text in texts for mark in marks)
        if found:
            yield member


def _table_holds(connection: duckdb.DuckDBPyConnection, table: str, marks: Collection[Mark]) -> bool:
    starts = sorted({mark.start for mark in marks})
    rows = connection.execute(
        f"from (select concat_ws(' ', unpack(columns(*)::varchar)) as text from {table})"
        f" where {' or '.join('contains(text, ?)' for _ in starts)}",
        starts,
    )
    batches = iter(lambda: rows.fetchmany(10_000), [])
    return any(mark.is_in(text) for batch in batches for (text,) in batch for mark in marks)


def _contents(file: Path) -> Iterator[bytes]:
    """A workbook is a zip, and is searched part by part."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            yield from map(archive.read, archive.namelist())
    else:
        yield file.read_bytes()
