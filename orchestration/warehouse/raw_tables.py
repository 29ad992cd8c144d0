"""Write what the current study asks for into the raw tables: no more, however much the store holds.

A batch of questions keeps its rows until its questions, the study's settings or one of its calls change.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import msgspec
import pyarrow as pa

from dbt_project.sources import raw_columns
from generation.calls.stored_dialects import probe_rows
from generation.calls.tasks import NOT_RUN, Rows, Step, Task
from generation.stages import STAGES, step_title
from generation.stages.raw_rows import batch_rows, study_rows
from orchestration.warehouse.build_database import BuildDatabase
from orchestration.warehouse.fits import FIT_TABLES
from orchestration.warehouse.raw_parts import RawParts
from orchestration.warehouse.stamps import (
    BATCH_SETTINGS,
    COLLECTED_BUT_LABELS,
    STORE_STATE,
    StaleError,
    collected_stamps,
)
from orchestration.workspace import Workspace

STUDY_PART, FILES_PART = "study", "files"  # any other is named by its batch's digest
# Each step's tally, and a hash of the key of each call that the batch looked up, whether or not it was there.
NO_BATCHES = "create or replace table parts.batch_records (batch varchar, tallies varchar, keys ubigint[])"
UNREACHED_BATCHES = """
    select batch from parts.batch_records
    except
    select batch from (select batch, unnest(keys) as hashed from parts.batch_records)
    semi join (select hash(key) as hashed from added) using (hashed)
"""


class Tally(msgspec.Struct):
    tasks: int = 0
    unanswered: int = 0
    failures: int = 0  # the unanswered and the unreadable
    not_run: int = 0  # the unanswered that were never tried

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(*map(msgspec.structs.astuple, (self, other)), strict=True)))


Tallies = dict[Step, Tally]


def collected_tables() -> list[str]:
    return [table for table in raw_columns() if table not in FIT_TABLES]


def collect(workspace: Workspace) -> Tallies:
    """Also tells how far each step has got, since finding that out is the same work."""
    wanted = collected_stamps(workspace)
    with workspace.build_database() as database:
        if not database.stamps.hold(wanted):
            with database.little_memory():
                _update(workspace, database, wanted)
    return _totals(workspace)


def batch_tallies(workspace: Workspace) -> dict[str, Tallies]:
    """How far each step had got in each batch, at the last `collect`."""
    steps = workspace.experiment.steps
    with workspace.build_database() as database:
        recorded = database.connection.execute("select batch, tallies from parts.batch_records").fetchall()
    return {
        batch: dict(zip(steps, msgspec.json.decode(tallies, type=list[Tally]), strict=True))
        for batch, tallies in recorded
    }


def require_complete(workspace: Workspace) -> None:
    """Raises StaleError unless the raw tables hold today's study, with every call of it tried."""
    with workspace.build_database() as database:
        collected = database.stamps.read().get(COLLECTED_BUT_LABELS)
    if collected != collected_stamps(workspace)[COLLECTED_BUT_LABELS]:
        raise StaleError(
            "The study or its replies changed after the tables were made. Materialise them again."
        )
    for step, tally in _totals(workspace).items():
        if tally.not_run and not STAGES[step.stage].is_optional:
            raise StaleError(
                f"{step_title(step)}: {tally.not_run:,} of {tally.tasks:,} have not been asked for yet, "
                f"so there are no results. Materialise {'/'.join(step)} first, or all assets."
            )


def _totals(workspace: Workspace) -> Tallies:
    batches = batch_tallies(workspace).values()
    return {step: sum((batch[step] for batch in batches), Tally()) for step in workspace.experiment.steps}


def _update(workspace: Workspace, database: BuildDatabase, wanted: dict[str, str]) -> None:
    held, parts = database.stamps.read(), RawParts(database, collected_tables())
    only_labels = held.get(COLLECTED_BUT_LABELS) == wanted[COLLECTED_BUT_LABELS]
    if not only_labels:
        workspace.read_files()
    files = workspace.read_tables()
    added = None
    if held.get(BATCH_SETTINGS) == wanted[BATCH_SETTINGS] and not only_labels:
        added = workspace.store.keys_since(held[STORE_STATE])
    database.connection.begin()  # all or nothing, and large inserts then skip the write-ahead log
    if only_labels:
        parts.remove([FILES_PART])
    else:
        if added is None:
            parts.start_anew()
            database.connection.execute(NO_BATCHES)
        _write_batches(workspace, database, parts, added)
    for table, frame in files.items():
        parts.add_frame(FILES_PART, table, frame)
    database.stamps.write(parts.stamps() | wanted)
    database.connection.commit()


def _write_batches(
    workspace: Workspace, database: BuildDatabase, parts: RawParts, added: pa.Table | None
) -> None:
    """`added` holds the keys of the calls that were stored after the kept batches were made."""
    experiment, connection = workspace.experiment, database.connection
    tallies: Tallies = {}
    keys: set[str] = set()
    records: list[tuple[str, str, pa.Array]] = []

    def recall(step: Step, tasks: Sequence[Task]) -> None:
        workspace.runner.recall(step, tasks)
        failed = [task for task in tasks if task.failure]
        unanswered = sum(task.needs_call for task in failed)
        tallies[step] = Tally(
            len(tasks), unanswered, len(failed), sum(it.failure == NOT_RUN for it in failed)
        )
        keys.update(task.key for task in tasks)

    kept: set[str] = set()
    if added is not None:
        connection.register("added", added)
        kept = {batch for (batch,) in connection.execute(UNREACHED_BATCHES).fetchall()}
        kept &= {batch.digest for batch, _ in experiment.batches(experiment.steps, recall)}
        gone = connection.execute(
            "delete from parts.batch_records where batch not in ? returning batch", [list(kept)]
        )
        parts.remove([STUDY_PART, FILES_PART, *(batch for (batch,) in gone.fetchall())])

    def new_parts() -> Iterator[tuple[str, Iterable[Rows]]]:
        models = workspace.models
        yield STUDY_PART, chain(study_rows(experiment, models), probe_rows(models, workspace.store))
        for batch, steps in experiment.batches(experiment.steps, recall):
            if batch.digest not in kept:
                yield batch.digest, batch_rows(batch, steps)
                counted = msgspec.json.encode([tallies.get(step, Tally()) for step in experiment.steps])
                records.append((batch.digest, counted.decode(), pa.array(keys, pa.string())))
                tallies.clear()
                keys.clear()

    parts.add(new_parts())
    for batch, counted, looked_up in records:
        connection.register("looked_up", pa.table({"key": looked_up}))
        connection.execute(
            "insert into parts.batch_records select ?, ?, list(hash(key)) from looked_up", [batch, counted]
        )
