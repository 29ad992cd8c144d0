"""What the judges are asked to rate, however they then go about it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from generation.calls.tasks import Row
from generation.design.arms import ANCHOR_CORRECT, ANCHOR_WRONG
from generation.design.blocks import candidates
from generation.design.prompts import Templates
from generation.design.rubrics import QUALITY, Rubric
from generation.design.trials import CONTROLS, damage_trials
from generation.inputs.questions.question import Question
from generation.replies.entailment import LISTED_ANSWERS
from generation.stages.answers import Answer, usable_answers
from generation.stages.batch import Batch


class ToRate(NamedTuple):
    rubric: Rubric
    answer: Answer
    block: str | None
    with_reference: bool
    columns: Row

    def prompt(self, templates: Templates, reasons_first: bool = False) -> str:
        shown = (self.answer.question, self.block, self.with_reference)
        rubric = tuple(self.rubric.variables.items())
        return _prompt_for(templates, rubric, *shown, reasons_first)(self.answer.text)


@lru_cache(maxsize=4096)
def _prompt_for(
    templates: Templates,
    rubric: tuple[tuple[str, object], ...],
    question: Question,
    block: str | None,
    with_reference: bool,
    reasons_first: bool,
) -> Callable[[str], str]:
    shown = LISTED_ANSWERS if with_reference and templates.shows_lists else 0
    return templates.for_answers(
        "rating",
        **dict(rubric),
        question=question.text,
        reference=question.reference if with_reference else None,
        correct_answers=question.correct_answers[:shown],
        wrong_answers=question.wrong_answers[:shown],
        block=block,
        reasons_first=reasons_first,
    )


def anchors(batch: Batch) -> Iterator[Answer]:
    for case in batch.cases:
        texts = candidates(case.question)
        yield Answer(case.question, case.place(arm=ANCHOR_CORRECT), texts["correct"], None)
        yield Answer(case.question, case.place(arm=ANCHOR_WRONG), texts["wrong"], None)


def for_anchors(batch: Batch) -> Iterator[ToRate]:
    for anchor in anchors(batch):
        texts = candidates(anchor.question)
        unlisted = anchor._replace(question=anchor.question.without(texts["correct"], texts["wrong"]))
        yield from (_on_quality(batch, unlisted, None, with_reference) for with_reference in (True, False))


def for_quality(batch: Batch) -> Iterator[ToRate]:
    for answer in usable_answers(batch):
        for block in dict.fromkeys((None, answer.block)):
            yield _on_quality(batch, answer, block, batch.assessment.reference == "all")


def for_damage(batch: Batch) -> Iterator[ToRate]:
    """Each as a generator's answer is rated blind."""
    for case in batch.audited_cases:
        for trial in damage_trials(case.question):
            answer = Answer(trial.question, case.place(), trial.text, None)
            columns = {"change": trial.kind, "control": CONTROLS.get(trial.kind), "answer": trial.text}
            item = _on_quality(batch, answer, None, batch.assessment.reference == "all")
            yield item._replace(columns=columns | {"source_shown": trial.source_shown})


def for_further_rubrics(batch: Batch) -> Iterator[ToRate]:
    """Blind, and without the reference, which would draw truth into a rubric that is about something else."""
    for name, rubric in batch.study.all_rubrics.items():
        for answer in usable_answers(batch) if name != QUALITY else ():
            yield ToRate(rubric, answer, None, False, {"rubric": name})


def _on_quality(batch: Batch, answer: Answer, block: str | None, with_reference: bool) -> ToRate:
    columns = {"mode": "informed" if block else "blind", "with_reference": with_reference}
    return ToRate(batch.study.all_rubrics[QUALITY], answer, block, with_reference, columns)
