"""The database that the tables are built in. It follows from the store and the study, so it is disposable."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from app.warehouse import NO_EXTENSIONS
from orchestration.warehouse.stamps import STAMPS_TABLE, Stamps

if TYPE_CHECKING:
    import pandas as pd

LITTLE_MEMORY = "768MB"
# DuckDB plans a query on one core, and gives each core 122,880 rows. More at once would need more memory.
AT_ONCE = 2
SECONDS_BETWEEN_INTERRUPTS = 0.01
PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 120


class BuildDatabase:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection, self.stamps = connection, Stamps(connection)

    def row_count(self, table: str) -> int:
        return self.connection.execute(f"select count(*) from {table}").fetchall()[0][0]

    def preview(self, table: str) -> list[dict[str, Any]]:
        shortened = f"left(columns(*)::varchar, {PREVIEW_CHARACTERS})"
        rows = self.connection.execute(f"select {shortened} from (from {table} limit {PREVIEW_ROWS})")
        names = [column[0] for column in rows.description]
        return [dict(zip(names, row, strict=True)) for row in rows.fetchall()]

    def drop(self, name: str) -> None:
        """It may have been a table in one version of Asch and a view in another."""
        self.connection.execute(f"drop {'table' if name in self._tables else 'view'} if exists {name}")

    @cached_property
    def _tables(self) -> set[str]:
        listed = self.connection.execute("select schema_name || '.' || table_name from duckdb_tables()")
        return {name for (name,) in listed.fetchall()}

    def in_parallel(
        self, parents: Mapping[str, Iterable[str]], work: Callable[["BuildDatabase", str], None]
    ) -> None:
        """Work on each name after its parents, on a connection of its own: what it defines ends with it."""
        order = TopologicalSorter({name: parents.keys() & set(parents[name]) for name in parents})
        order.prepare()
        ready: deque[str] = deque()
        running: dict[Future[None], tuple[str, BuildDatabase]] = {}
        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                while order.is_active():
                    ready.extend(order.get_ready())
                    while ready and len(running) < AT_ONCE:
                        name, database = ready.popleft(), BuildDatabase(self.connection.cursor())
                        database._tables = self._tables
                        running[pool.submit(work, database, name)] = name, database
                    for finished in wait(running, return_when=FIRST_COMPLETED).done:
                        name, database = running.pop(finished)
                        database.connection.close()
                        finished.result()
                        order.done(name)
            finally:
                for unfinished, (_, database) in running.items():
                    while wait([unfinished], SECONDS_BETWEEN_INTERRUPTS).not_done:
                        database.connection.interrupt()  # which stops only the statement of that moment
                    database.connection.close()

    def append_frame(self, table: str, frame: "pd.DataFrame") -> None:
        if len(frame):
            self.connection.register("appended", frame)
            self.connection.execute(f"insert into {table} by name from appended")
            self.connection.unregister("appended")

    @contextmanager
    def little_memory(self) -> Iterator[None]:
        """For writing raw rows, which can go to disk. A large study's models and publishing cannot."""
        self.connection.execute(f"set memory_limit = '{LITTLE_MEMORY}'")
        yield
        self.connection.execute("reset memory_limit")


class BuildFile:
    """Opened at the first use, and then kept open: to open and close it takes longer than most uses."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: duckdb.DuckDBPyConnection | None = None

    @contextmanager
    def use(self) -> Iterator[BuildDatabase]:
        if self._connection is None:
            self._connection = duckdb.connect(self.path, config=NO_EXTENSIONS)
            self._connection.execute(STAMPS_TABLE)
        try:
            with self._connection.cursor() as connection:
                yield BuildDatabase(connection)
        except BaseException as error:
            self.close()  # whatever state it was left in
            if isinstance(error, RuntimeError) and str(error) == "Query interrupted":  # DuckDB's Ctrl-C
                raise KeyboardInterrupt from error
            raise

    def close(self) -> None:
        """Frees its memory, and lets another program open or copy the file."""
        if self._connection:
            connection, self._connection = self._connection, None
            connection.close()
