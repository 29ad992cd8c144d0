"""A task is one result that the study wants from one model, and the call that gives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from generation.calls import Failure, Reply, Request
from generation.design.arms import ANCHOR_ARMS

NOT_RUN = Failure("not run", "This call has not been made yet.")

Row = dict[str, Any]
Rows = tuple[str, list[Row]]  # a raw table's name, and rows for it


class Step(NamedTuple):
    """All the calls of one model, or one variant, in one stage."""

    stage: str
    model: str


class Place(NamedTuple):
    """Where in the study a result belongs."""

    dataset: str | None
    question_id: str
    generator: str | None = None
    arm: str | None = None
    sample: int = 1

    @property
    def is_anchor(self) -> bool:
        return self.arm in ANCHOR_ARMS

    def row(self, **columns: object) -> Row:
        # Spelled out, which is three times as quick as `_asdict`.
        dataset, question, generator, arm, sample = self
        return {
            "dataset": dataset,
            "question_id": question,
            "generator": generator,
            "arm": arm,
            "sample": sample,
            **columns,
        }


@dataclass(slots=True)
class Task:
    place: Place
    request: Request
    read: Callable[[Reply], Any]
    columns: Row | None = None  # what else tells this result from the others at its place
    key: str = ""
    reply: Reply | None = None
    value: Any = None  # what `read` made of the reply; None after a failure
    failure: Failure | None = NOT_RUN

    @property
    def needs_call(self) -> bool:
        return self.reply is None and not (self.failure and self.failure.lasting)

    def settle(self, outcome: Reply | Failure) -> None:
        self.reply = outcome if isinstance(outcome, Reply) else None
        value = (outcome.fault or self.read(outcome)) if isinstance(outcome, Reply) else outcome
        self.value, self.failure = (None, value) if isinstance(value, Failure) else (value, None)

    def row(self, **columns: object) -> Row:
        row = self.place.row()
        row["call_key"] = self.key
        row.update(self.columns or (), **columns)
        return row


class Skipped(NamedTuple):
    """A result that cannot be asked for, because one that it builds on is missing."""

    place: Place
    failure: Failure
    columns: Row


# Settles each task, from the store or by calling the model.
Resolve = Callable[[Step, Sequence[Task]], None]
