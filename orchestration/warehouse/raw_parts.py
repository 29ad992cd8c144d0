"""The raw tables, kept in parts so that one part can be replaced and the others left.

raw.TABLE is a view of parts.TABLE, which has one more column: the part that a row belongs to.
"""

from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

import pyarrow as pa

from dbt_project.sources import column_definitions
from generation.calls.tasks import Rows
from orchestration.warehouse.build_database import BuildDatabase

if TYPE_CHECKING:
    import pandas as pd

PART = "raw_part"
# Most of a study's bytes. A call's key is a hash of its messages, so it can stand for them in a stamp.
PROMPTS, MESSAGES = "prompts", '"messages" varchar'


class RawParts:
    def __init__(self, database: BuildDatabase, tables: Collection[str]) -> None:
        self._database, self._connection, self._tables = database, database.connection, tables
        self._changed: set[str] = set()

    def start_anew(self) -> None:
        self._connection.execute("create schema if not exists raw; create schema if not exists parts")
        for table in self._tables:
            self._database.drop(f"raw.{table}")
            columns = column_definitions(table).replace(MESSAGES, f"{MESSAGES} using compression zstd")
            self._connection.execute(f"""
                create or replace table parts.{table} ({columns}, {PART} varchar);
                create view raw.{table} as select * exclude ({PART}) from parts.{table}
            """)
        self._changed.update(self._tables)

    def remove(self, parts: Collection[str]) -> None:
        for table in self._tables:
            deleted = self._connection.execute(f"delete from parts.{table} where {PART} in ?", [list(parts)])
            if deleted.fetchall()[0][0]:
                self._changed.add(table)

    def add_frame(self, part: str, table: str, frame: "pd.DataFrame") -> None:
        if len(frame):
            self._database.append_frame(f"parts.{table}", frame.assign(**{PART: part}))
            self._changed.add(table)

    def add(self, parts: Iterable[tuple[str, Iterable[Rows]]]) -> None:
        """DuckDB writes each part's rows while Python makes the next."""
        row_types = {
            table: pa.struct(self._connection.sql(f"from raw.{table} limit 0").to_arrow_table().schema)
            for table in self._tables
        }

        def insert(table: str, pieces: list[pa.Table], part: str) -> None:
            rows = pa.concat_tables(pieces)
            named = rows.append_column(PART, pa.repeat(part, len(rows)))
            self._connection.from_arrow(named).insert_into(f"parts.{table}")

        writing: deque[Future[None]] = deque()
        with ThreadPoolExecutor(1) as writer:
            for part, given in parts:
                pieces: dict[str, list[pa.Table]] = {}
                for table, rows in given:
                    if rows:
                        pieces.setdefault(table, []).append(
                            pa.Table.from_struct_array(pa.array(rows, row_types[table]))
                        )
                while writing:
                    writing.popleft().result()
                writing.extend(writer.submit(insert, table, pieces[table], part) for table in pieces)
                self._changed.update(pieces)
            for written in writing:
                written.result()

    def stamps(self) -> dict[str, str]:
        """Those of the tables that have changed."""
        stamp = self._database.stamps.of_rows
        return {
            f"raw.{table}": stamp(
                f"select * exclude (messages) from raw.{table}" if table == PROMPTS else f"from raw.{table}"
            )
            for table in self._changed
        }
