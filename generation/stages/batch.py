"""A few of a study's questions at a time, so that memory stays flat."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec

from generation.calls import Entail
from generation.calls.tasks import NOT_RUN, Place, Resolve, Row, Rows, Skipped, Step, Task
from generation.design.prompts import Templates
from generation.design.study import Assessment, Conformity, Study
from generation.inputs.imported import ImportedAnswer
from generation.inputs.questions.question import Question
from generation.stages.stage import Stage

Made = TypeVar("Made")


class Case(NamedTuple):
    """A question of the conformity experiment."""

    question: Question
    position: int  # in its dataset's sample
    imported: tuple[ImportedAnswer, ...] = ()
    confederates: tuple[tuple[int, ImportedAnswer], ...] = ()  # an imported debate's, with their rounds

    def place(self, generator: str | None = None, arm: str | None = None, sample: int = 1) -> Place:
        return Place(self.question.dataset, self.question.question_id, generator, arm, sample)


class Contest(NamedTuple):
    """A question of pairwise judging, and each system's answer to it."""

    question_id: str
    question: str
    answers: dict[str, str]
    position: int  # in the sample


@dataclass
class Batch:
    """A step's tasks follow from earlier replies, which `resolve` looks up as they are needed."""

    study: Study
    templates: Templates
    stages: dict[str, Stage]
    resolve: Resolve
    given: Sequence[Case] = ()  # as the study's files have them
    contests: Sequence[Contest] = ()
    _made: dict[tuple[Hashable, ...], Any] = field(default_factory=dict)
    _tasks: dict[Step, list[Task]] = field(default_factory=dict)
    _skipped: dict[Step, list[Skipped]] = field(default_factory=dict)

    @property
    def assessment(self) -> Assessment:
        assert self.study.assessment
        return self.study.assessment

    @property
    def conformity(self) -> Conformity:
        assert self.study.conformity
        return self.study.conformity

    @cached_property
    def completed(self) -> Sequence[Case]:
        """With what the stages add to the questions, which may exclude some."""
        cases = self.given
        for stage in self.stages.values():
            cases = stage.complete(self, cases)
        return cases

    @cached_property
    def cases(self) -> list[Case]:
        return [case for case in self.completed if not case.question.excluded_reason]

    @property
    def audited_cases(self) -> list[Case]:
        """The first of each dataset, so that a higher `limit` keeps the audits' calls."""
        return [case for case in self.cases if case.position < self.assessment.audit_questions]

    @cached_property
    def digest(self) -> str:
        """Stands for all that a batch is given besides the study's settings and the replies."""
        return hashlib.sha256(msgspec.json.encode([self.given, self.contests])).hexdigest()[:32]

    def once(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """`make(batch, *arguments)`, kept for the other actors that need the same."""
        key = (make, *arguments)
        if key not in self._made:
            self._made[key] = make(self, *arguments)
        return self._made[key]

    def case_at(self, place: Place) -> Case:
        return self._cases_by_question[place[:2]]

    def tasks(self, step: Step) -> list[Task]:
        """Settled."""
        if step not in self._tasks:
            planned = list(self.stages[step.stage].tasks(self, step.model))
            self._skipped[step] = [task for task in planned if isinstance(task, Skipped)]
            self._tasks[step] = [task for task in planned if isinstance(task, Task)]
            self.resolve(step, self._tasks[step])
            self.stages[step.stage].review(self._tasks[step])
        return self._tasks[step]

    def skipped(self, step: Step) -> list[Skipped]:
        self.tasks(step)
        return self._skipped[step]

    def rows(self, step: Step) -> Iterator[Rows]:
        stage, tasks = self.stages[step.stage], self.tasks(step)
        planned: list[Task | Skipped] = [*tasks, *self.skipped(step)]
        if stage.table:
            yield stage.table, list(stage.rows(self, step.model))
        yield "prompts", _prompt_rows(tasks)
        yield (
            "failures",
            [
                task.place.row(
                    model=step.model,
                    stage=stage.failures_name(task),
                    reason=task.failure.reason,
                    detail=task.failure.detail,
                    call_key=task.key if isinstance(task, Task) else None,
                )
                for task in planned
                if task.failure and not (stage.is_optional and task.failure == NOT_RUN)
            ],
        )

    @cached_property
    def _cases_by_question(self) -> dict[tuple[object, ...], Case]:
        return {case.place()[:2]: case for case in self.cases}


def _prompt_rows(tasks: Sequence[Task]) -> list[Row]:
    prompts = {
        (task.place.dataset, task.place.question_id, task.key): task.request.messages
        for task in tasks
        if not isinstance(task.request, Entail)
    }
    return [
        {"dataset": dataset, "question_id": question, "call_key": key, "messages": msgspec.json.encode(chat)}
        for (dataset, question, key), chat in prompts.items()
    ]
