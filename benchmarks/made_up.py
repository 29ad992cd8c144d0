"""Made-up texts, and a store full of made-up replies, so that a benchmark runs no model."""

from collections.abc import Callable
from pathlib import Path

from generation.calls import Reply
from generation.calls.tasks import NOT_RUN, Task
from orchestration.workspace import open_workspace

WORDS = [
    f"{start}{end}"
    for start in ("al", "be", "co", "di", "ex", "fo", "ga", "hu")
    for end in ("n", "rt", "ld", "ment", "s")
]


def answer_every_task(folder: Path, reply_to: Callable[[Task], Reply]) -> None:
    with open_workspace(folder, None) as workspace:

        def resolve(step, tasks):
            workspace.runner.recall(step, tasks)
            for task in tasks:
                if task.failure is NOT_RUN:
                    task.settle(reply_to(task))
                    workspace.store.save(task.key, step, task.reply, 0.0)

        for batch, steps in workspace.experiment.batches(workspace.experiment.steps, resolve):
            for step in steps:
                batch.tasks(step)
