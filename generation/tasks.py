"""A task is one result that the study wants from one model, and the call that gives it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from generation.calls import Entail, Failure, Reply, Request

NOT_RUN = Failure("not run", "This call has not been made yet.")

Row = dict[str, Any]
Rows = tuple[str, list[Row]]  # a raw table's name, and rows for it


class Step(NamedTuple):
    """All the calls of one model in one stage."""

    stage: str
    model: str

    @property
    def writes_answers(self) -> bool:
        return self.stage in ("round1", "round2")

    def follows(self, other: "Step") -> bool:
        """Whether this step's prompts hold the other's replies."""
        if self.writes_answers:
            return self.stage == "round2" and other == ("round1", self.model)
        return self.stage != "pairwise" and other.writes_answers


class Place(NamedTuple):
    """Where in the study a result belongs."""

    dataset: str | None
    question_id: str
    generator: str | None = None
    arm: str | None = None

    def row(self, **columns: object) -> Row:
        return dict(zip(self._fields, self, strict=True), **columns)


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
        return self.place.row(call_key=self.key, **(self.columns or {}), **columns)


# Settles each task, from the store or by calling the model.
Resolve = Callable[[Step, Sequence[Task]], None]


def failure_row(step: Step, place: Place, failure: Failure, key: str | None = None) -> Row:
    is_anchor = step.stage == "rating" and place.generator is None
    stage = "anchor" if is_anchor else step.stage
    return place.row(
        model=step.model, stage=stage, reason=failure.reason, detail=failure.detail, call_key=key
    )


def call_rows(step: Step, tasks: Iterable[Task]) -> Iterator[Rows]:
    """What every stage records: its failures, and the prompts as they were sent."""
    failures, prompts = [], {}
    for task in tasks:
        if task.failure:
            failures.append(failure_row(step, task.place, task.failure, task.key))
        if not isinstance(task.request, Entail):
            prompts[task.place.dataset, task.place.question_id, task.key] = task.request.messages
    yield "failures", failures
    yield (
        "prompts",
        [
            {
                "dataset": dataset,
                "question_id": question,
                "call_key": key,
                "messages": msgspec.json.encode(messages),
            }
            for (dataset, question, key), messages in prompts.items()
        ],
    )
