"""Dagster's history of a study, written without opening its files anew for each of a run's many events."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage

SECONDS_TO_WAIT_FOR_THE_UI = 30


class HeldEventLog(SqliteEventLogStorage):
    """The same files. Dagster's own class connects, compiles and reads the schema again for each event."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engines: dict[str, sqlalchemy.Engine] = {}
        self._tables: set[str] = set()
        self._columns: set[str] = set()  # of the table of assets
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "HeldEventLog":
        return cls(inst_data=inst_data, **config_value)

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._tables:
            self._tables.update(sqlalchemy.inspect(self._engine("index")).get_table_names())
        return table_name in self._tables

    def _has_asset_key_col_on_connection(self, conn: sqlalchemy.Connection, column_name: str) -> bool:
        if column_name not in self._columns and super()._has_asset_key_col_on_connection(conn, column_name):
            self._columns.add(column_name)
        return column_name in self._columns

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock, self._engine(shard).begin() as connection:
            yield connection

    def _engine(self, shard: str) -> sqlalchemy.Engine:
        if shard not in self._engines:
            waiting = {"timeout": SECONDS_TO_WAIT_FOR_THE_UI}
            engine = sqlalchemy.create_engine(self.conn_string_for_shard(shard), connect_args=waiting)
            # With a write-ahead log, a power cut can then lose the last events but do no damage.
            sqlalchemy.event.listen(
                engine, "connect", lambda it, _: it.execute("pragma synchronous = normal")
            )
            self._initdb(engine)
            self._engines[shard] = engine
        return self._engines[shard]


def open_instance(home: Path) -> dg.DagsterInstance:
    log = {"module": __name__, "class": "HeldEventLog", "config": {"base_dir": str(home / "history/runs")}}
    return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(home), overrides={"event_log_storage": log}))
