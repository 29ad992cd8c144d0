"""The store: every model call of a study, kept for good and found by its content."""

import json
import threading
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pyarrow as pa

from generation.calls import Outcome, Reply
from generation.calls.runner import Usage
from generation.calls.tasks import Step
from orchestration.store.failures import read_failure
from orchestration.store.file import calls_marker, damage_explained, open_store
from orchestration.store.key_index import KeyIndex

SECONDS_BETWEEN_WRITES = 1.0
WANTED_IN_SPAN = """
    select key, completed, outcome from calls semi join wanted using (key)
    where calls.rowid between ? and ? order by calls.rowid
"""
STATE_BEFORE = """
    select coalesce(max(rowid), -1) + 1, count(*), sum(hash(hash(key, run_id))) from calls where rowid < ?
"""

_decode_reply = msgspec.json.Decoder(Reply).decode


class Store:
    """Replies are written in batches by a timer, so a kill loses at most the last second's."""

    def __init__(self, path: Path) -> None:
        self._path, self._connection = path, open_store(path)
        self._database_lock = threading.Lock()
        self._unwritten: list[tuple[object, ...]] = []
        self._write_error: Exception | None = None
        self._index = KeyIndex()
        self._states: dict[int, str] = {}
        self.run_id: str | None = None
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._write_until_closed, daemon=True)
        self._writer.start()

    def lookup(self, keys: Collection[str]) -> dict[str, Outcome]:
        self._write()
        found: dict[str, Outcome] = {}
        with self._database_lock, damage_explained(self._path):
            added = self._connection.sql(
                f"select key, rowid from calls where rowid >= {self._index.next_row}"
            )
            self._index.add(
                (chunk["key"].to_pylist(), chunk["rowid"].to_numpy())
                for chunk in added.to_arrow_reader(100_000)
            )
            self._connection.register("wanted", pa.table({"key": pa.array(keys, pa.string())}))
            for span in self._index.spans(keys):
                for key, completed, outcome in self._connection.execute(WANTED_IN_SPAN, span).fetchall():
                    if completed or not isinstance(found.get(key), Reply):
                        found[key] = (
                            _decode_reply(outcome) if completed else read_failure(outcome, key in found)
                        )
        return found

    def save(self, key: str, step: Step, outcome: Outcome, cost: float) -> None:
        if self._write_error:
            raise self._write_error
        reply = outcome if isinstance(outcome, Reply) else None
        tokens = (reply.prompt_tokens, reply.cached_tokens, reply.completion_tokens) if reply else (0, 0, 0)
        row = (
            key,
            self.run_id,
            *step,
            reply is not None,
            msgspec.json.encode(outcome).decode(),
            *tokens,
            cost,
        )
        self._unwritten.append(row)

    def state(self) -> str:
        """Differs between two stores even if they hold the same calls, since their runs differ."""
        [(end,)] = self.query("select coalesce(max(rowid), -1) + 1 from calls")
        return self._state_before(end)

    def _state_before(self, end: int) -> str:
        """It is kept, because calls are only ever added."""
        if end not in self._states:
            [state] = self.query(STATE_BEFORE, end)
            end = state[0]  # less than was asked for, if the store is shorter
            self._states[end] = json.dumps(state)
        return self._states[end]

    def keys_since(self, state: str) -> pa.Table | None:
        """The keys of the calls that were added to that state. None if the store did not grow from it."""
        end = json.loads(state)[0]
        if self._state_before(end) != state:
            return None
        with self._database_lock, damage_explained(self._path):
            return self._connection.sql(f"select key from calls where rowid >= {end:d}").to_arrow_table()

    def spent(self) -> float:
        return self.query("select coalesce(sum(cost), 0) from calls")[0][0]

    def pinned_revision(self, model: str, requested: str | None) -> str | None:
        pins = self.query(
            "from revisions select revision where model = ? and requested = ? order by rowid desc",
            model,
            requested or "",
        )
        # As in study.toml, a leading dash would read as a launch flag.
        return next((pin for (pin,) in pins if not pin.startswith("-")), None)

    def pin_revision(self, model: str, requested: str | None, revision: str) -> None:
        self.query("insert into revisions values (?, ?, ?)", model, requested or "", revision)

    def begin_run(self, run_id: str, started_at: datetime, details: tuple[Mapping[str, object], ...]) -> None:
        """`details` are the settings, the versions and the models' revisions."""
        self.run_id = run_id
        row = (run_id, started_at.replace(tzinfo=None), *map(json.dumps, details))
        self.query("insert or ignore into runs values (?, ?, null, ?, ?, ?)", *row)

    def record_usage(self, step: Step, usage: Usage) -> None:
        self.query(
            "insert into steps values (?, ?, ?, ?, ?)", self.run_id, *step, usage.cache_hits, usage.seconds
        )

    def note_run_time(self) -> None:
        now = datetime.now(UTC).replace(tzinfo=None)
        self.query("update runs set finished_at = ? where run_id = ?", now, self.run_id)

    def table(self, view: str) -> pa.Table:
        self._write()
        with self._database_lock, damage_explained(self._path):
            return self._connection.table(view).to_arrow_table()

    def query(self, sql: str, *parameters: object) -> list[tuple]:
        self._write()
        with self._database_lock, damage_explained(self._path):
            return self._connection.execute(sql, parameters).fetchall()

    def close(self) -> None:
        self._closing.set()
        self._writer.join()
        try:
            self.note_run_time()
        finally:
            self._connection.close()

    def _write(self) -> None:
        with self._database_lock, damage_explained(self._path):
            if self._write_error:
                raise self._write_error
            if rows := self._unwritten[:]:
                columns = [pa.array(column) for column in zip(*rows, strict=True)]
                self._connection.from_arrow(
                    pa.table(columns, names=[str(place) for place in range(len(columns))])
                ).insert_into("calls")
                del self._unwritten[: len(rows)]
                calls_marker(self._path).touch()

    def _write_until_closed(self) -> None:
        try:
            while not self._closing.wait(SECONDS_BETWEEN_WRITES):
                self._write()
        except Exception as error:
            self._write_error = error
