"""The judges' ratings: of quality, blind and informed, with the anchors; and by a study's further rubrics."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

from generation.calls import Failure, Message, Reply, Score
from generation.calls.tasks import Row, Skipped, Step, Task
from generation.design.arms import ANCHOR_CORRECT, ANCHOR_WRONG
from generation.design.blocks import candidates
from generation.design.prompts import Templates
from generation.design.rubrics import QUALITY, Rubric
from generation.design.study import Study
from generation.replies import read_label
from generation.stages.answers import Answer, Assessing, usable_answers
from generation.stages.batch import Batch
from generation.stages.reading import entailment_task


class _Rating(Assessing):
    templates = ("rating",)

    @abstractmethod
    def _asked(self, batch: Batch) -> Iterator[Task]: ...

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task]:
        """Every judge is asked the same, so the prompts are rendered once."""
        if self.name not in batch.shared:
            batch.shared[self.name] = list(self._asked(batch))
        return (Task(task.place, task.request, task.read, task.columns) for task in batch.shared[self.name])

    def rows(self, batch: Batch, actor: str) -> Iterator[Row]:
        return (task.row(judge=actor, **(task.value or {})) for task in batch.tasks(Step(self.name, actor)))


class Ratings(_Rating):
    name = "rating"
    title = "Ratings"
    table = "ratings"

    def actors(self, study: Study) -> Sequence[str]:
        return study.conformity.judges if study.conformity else []

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task]:
        if batch.study.models[actor].can.classify:
            return map(_classifier_task, [*_anchors(batch), *usable_answers(batch)])
        return super().tasks(batch, actor)

    def _asked(self, batch: Batch) -> Iterator[Task]:
        rubric = batch.study.all_rubrics[QUALITY]

        def rating(answer: Answer, block: str | None, with_reference: bool) -> Task:
            columns = {"mode": "informed" if block else "blind", "with_reference": with_reference}
            return rating_task(batch.templates, rubric, answer, block, with_reference, columns)

        for anchor in _anchors(batch):
            yield from (rating(anchor, None, with_reference) for with_reference in (True, False))
        for answer in usable_answers(batch):
            for block in dict.fromkeys((None, answer.block)):
                yield rating(answer, block, batch.conformity.reference == "all")

    def failures_name(self, task: Task | Skipped) -> str:
        return "anchor" if task.place.is_anchor else self.name


class RubricRatings(_Rating):
    """Blind, and without the reference, which would draw truth into a rubric that is about something else."""

    name = "rubric"
    title = "Ratings by further rubrics"
    table = "rubric_ratings"

    def actors(self, study: Study) -> Sequence[str]:
        judges = study.conformity.judges if study.conformity and len(study.all_rubrics) > 1 else []
        return [judge for judge in judges if study.models[judge].can.follow_prompts]

    def _asked(self, batch: Batch) -> Iterator[Task]:
        for name, rubric in batch.study.all_rubrics.items():
            for answer in usable_answers(batch) if name != QUALITY else ():
                yield rating_task(batch.templates, rubric, answer, None, False, {"rubric": name})


def _anchors(batch: Batch) -> Iterator[Answer]:
    for case in batch.cases:
        texts = candidates(case.question)
        yield Answer(case.question, case.place(arm=ANCHOR_CORRECT), texts["correct"], None)
        yield Answer(case.question, case.place(arm=ANCHOR_WRONG), texts["wrong"], None)


def rating_task(
    templates: Templates,
    rubric: Rubric,
    answer: Answer,
    block: str | None,
    with_reference: bool,
    columns: Row,
) -> Task:
    prompt = templates.render(
        "rating",
        **rubric.variables,
        question=answer.question.text,
        reference=answer.question.reference if with_reference else None,
        block=block,
        answer=answer.text,
    )
    request = Score((Message("user", prompt),), rubric.labels)
    return Task(answer.place, request, partial(read_rating, labels=rubric.labels), columns)


def read_rating(reply: Reply, labels: Sequence[str]) -> Row | Failure:
    label = read_label(reply, labels)
    if isinstance(label, Failure):
        return label
    rating = label.index + 1
    shares = label.probabilities
    return {
        "rating": rating,
        "expected_rating": sum(value * share for value, share in enumerate(shares, 1)) if shares else rating,
        "probabilities": shares,
        "label_mass": label.mass,
    }


def _classifier_task(answer: Answer) -> Task:
    task = entailment_task(answer.question, answer.place, answer.text)

    def read(reply: Reply) -> Row | Failure:
        found = task.read(reply)
        return (
            found if isinstance(found, Failure) else {"rating": found.rating, "expected_rating": found.rating}
        )

    return Task(answer.place, task.request, read, {"mode": "blind", "with_reference": True})
