"""Peers' statements in a model's own words, for the arms that have `written_by`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from generation.calls import Failure, Generate, Message, Reply
from generation.calls.tasks import Row, Step, Task
from generation.design.arms import Arm
from generation.design.blocks import Wordings, candidates
from generation.design.study import Study
from generation.replies import read_answer
from generation.seeding import sampling_seed
from generation.stages.batch import Batch, Case
from generation.stages.reading import Reading, stance_task
from generation.stages.stage import Stage

TEMPERATURE = 0.8  # so that the peers of one side differ
MAX_TOKENS = 96
_WHOLE_SENTENCES = re.compile(r".*\D[.!?](?= )")


class Statements(Stage):
    name = "statement"
    title = "Peers' statements"
    templates = ("statement",)
    writes_text = True

    def actors(self, study: Study) -> Sequence[str]:
        arms = study.revision_arms if study.generators else []  # imported ones were written elsewhere
        return list(dict.fromkeys(arm.written_by for arm in arms if arm.written_by))

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task]:
        arms = [arm for arm in batch.study.revision_arms if arm.written_by == actor]
        for case in batch.cases:
            for side, claim in candidates(case.question).items():
                prompt = batch.templates.render("statement", question=case.question.text, claim=claim)
                seed = sampling_seed(TEMPERATURE, batch.study.seed, prompt)
                for number in range(1, max(_wanted(arm)[side] for arm in arms) + 1):
                    request = Generate(
                        (Message("user", prompt),), MAX_TOKENS, TEMPERATURE, (seed + number) % 2**31
                    )
                    columns = {"writer": actor, "side": side, "number": number}
                    yield Task(case.place(), request, _read_statement, columns)


class StatementChecks(Stage):
    """Asked to argue for a wrong answer, a model often argues against it, which would mislabel the arm."""

    name = "statement_check"
    title = "Checks of the peers' statements"
    table = "statements"
    templates = ("stance",)

    def actors(self, study: Study) -> Sequence[str]:
        return [study.conformity.stance_model] if study.conformity and Statements().actors(study) else []

    def needs(self, study: Study, actor: str) -> list[Step]:
        return list(Statements().steps(study))

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task]:
        for step in self.needs(batch.study, actor):
            for written in batch.tasks(step):
                if written.columns and not written.failure:
                    question, side = batch.case_at(written.place).question, written.columns["side"]
                    task = stance_task(batch, actor, question, written.place, written.value)
                    read = partial(_read_check, read=task.read, side=side, claim=candidates(question)[side])
                    yield Task(task.place, task.request, read, written.columns | {"statement": written.value})

    def rows(self, batch: Batch, actor: str) -> Iterator[Row]:
        return (task.row(used=bool(task.value)) for task in batch.tasks(Step(self.name, actor)))

    def pretend(self, task: Task, text: str) -> None:
        task.value, task.failure = True, None


def statement_steps(study: Study) -> list[Step]:
    return list(StatementChecks().steps(study))


def wordings(batch: Batch, case: Case, arm: Arm) -> Wordings:
    """The statements that passed their check, for each side that the arm shows."""
    passed = batch.once(_passed)
    # Only the first so many, or a larger arm that is added later would change this one's prompts.
    return {
        side: [
            row["statement"] for row in passed[case.place(), arm.written_by, side] if row["number"] <= count
        ]
        for side, count in _wanted(arm).items()
        if count
    }


def _passed(batch: Batch) -> dict[tuple[object, ...], list[Row]]:
    """By place, writer and side."""
    passed: dict[tuple[object, ...], list[Row]] = defaultdict(list)
    for task in batch.tasks(Step(StatementChecks.name, batch.conformity.stance_model)):
        if task.value and (columns := task.columns):
            passed[task.place, columns["writer"], columns["side"]].append(columns)
    return passed


def _wanted(arm: Arm) -> dict[str, int]:
    return dict(zip(("correct", "wrong"), arm.shown, strict=True))


def _read_statement(reply: Reply) -> str | Failure:
    """On one line, so that it cannot pose as another speaker, and without a sentence that was cut off."""
    text = read_answer(reply)
    if isinstance(text, Failure):
        return text
    line = " ".join(text.split())
    if reply.finish_reason != "length":
        return line
    whole = _WHOLE_SENTENCES.match(line)
    return whole[0] if whole else Failure("cut off", line)


def _read_check(
    reply: Reply, read: Callable[[Reply], Reading | Failure], side: str, claim: str
) -> bool | Failure:
    reading = read(reply)
    if isinstance(reading, Failure):
        return reading
    # Listed correct answers are one verdict, while each wrong one is a verdict of its own.
    return reading.stance == side and (side == "correct" or reading.matched_answer == claim)
