"""A new store with the same calls. A copy of the file could keep, in a freed block, what was taken out."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec
import pyarrow as pa
from msgspec import structs

from generation.calls import Reply
from generation.calls.runner import request_keys
from generation.calls.stored_dialects import RESULT_STAGE, dialect_key
from generation.calls.tasks import Step, Task
from orchestration.packing.local_names import LocalNames
from orchestration.store.failures import read_failure, without_its_words
from orchestration.store.file import open_store
from orchestration.workspace import Workspace


def copy_store(workspace: Workspace, target: Path, names: LocalNames) -> None:
    new_keys = _new_keys(workspace, names)

    def outcome(stage: str, completed: bool, text: str) -> str:
        if not completed:
            # Lasting, or the reviewer's run would try the call again.
            return msgspec.json.encode(
                structs.replace(without_its_words(read_failure(text, True)), lasting=True)
            ).decode()
        reply = msgspec.json.decode(text, type=Reply)
        # A server may name its model by the file that it loaded.
        changes = {
            "model": reply.model and names.model(reply.model),
            "fault": reply.fault and without_its_words(reply.fault),
        }
        if stage == RESULT_STAGE and reply.text:
            dialect = json.loads(reply.text)
            dialect["reported_model"] = (model := dialect.get("reported_model")) and names.model(model)
            changes["text"] = json.dumps(dialect)
        return msgspec.json.encode(structs.replace(reply, **changes)).decode()

    def call(row: dict) -> dict:
        text = outcome(row["stage"], row["completed"], row["outcome"])
        return row | {"key": new_keys.get(row["key"], row["key"]), "outcome": text}

    rewriters = {
        "calls": call,
        "revisions": lambda row: row | {"model": names.model(row["model"])},
        "runs": lambda row: row | {"settings": json.dumps(names.settings(json.loads(row["settings"])))},
        "steps": dict,
    }
    with closing(open_store(target)) as connection:
        for table, rewrite in rewriters.items():
            for batch in workspace.store.table(table).to_batches(50_000):
                rows = pa.Table.from_pylist(list(map(rewrite, batch.to_pylist())), batch.schema)
                connection.from_arrow(rows).insert_into(table)


def _new_keys(workspace: Workspace, names: LocalNames) -> dict[str, str]:
    """A server's model may be named by a path, which is then part of each request's key."""
    renamed = {}
    for actor, model in workspace.models.items():
        portable = model.model_copy(update={"model": names.model(workspace.study.model_of(actor).model)})
        if portable.identity() != model.identity():
            renamed[actor] = portable
    new_keys = {dialect_key(workspace.models[actor]): dialect_key(it) for actor, it in renamed.items()}

    def recall(step: Step, tasks: Sequence[Task]) -> None:
        workspace.runner.recall(step, tasks)
        if step.model in renamed:
            keys = request_keys(renamed[step.model], {task.request for task in tasks})
            new_keys.update((task.key, keys[task.request]) for task in tasks)

    steps = [step for step in workspace.experiment.steps if step.model in renamed]
    for batch, chosen in workspace.experiment.batches(steps, recall):
        for step in chosen:
            batch.tasks(step)
    return new_keys
