"""The judges' ratings: of quality, blind and informed; and by a study's further rubrics."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from operator import mul

from generation.calls import Failure, Generate, Message, Reply, Score
from generation.calls.tasks import NOT_RUN, Place, Row, Skipped, Step, Task
from generation.design.prompts import Templates
from generation.design.rubrics import QUALITY, Rubric
from generation.design.study import Study
from generation.replies import read_label
from generation.stages.answers import Answer, Assessing, usable_answers
from generation.stages.batch import Batch
from generation.stages.reading import entailment_task
from generation.stages.reasons import Reasons
from generation.stages.stage import Stage
from generation.stages.to_rate import ToRate, for_further_rubrics, for_quality

NO_REASONS = Failure("no reasons", "The judge's reasons failed, so it was not asked for a rating.")


class Rating(Stage):
    templates = ("rating",)
    reasons = Reasons.name  # the stage that comes first for a judge that gives them

    @abstractmethod
    def _asked(self, batch: Batch) -> Iterator[ToRate]: ...

    def _classified(self, batch: Batch) -> Iterator[Task]:
        """What a classifier is asked instead."""
        return iter(())

    def _rates_by(self, rubric: str) -> bool:
        return rubric == QUALITY

    def actors(self, study: Study) -> Sequence[str]:
        return study.judges

    def needs(self, study: Study, actor: str) -> list[Step]:
        reasons = [Step(self.reasons, actor)] if study.models[actor].gives_reasons else []
        return [*super().needs(study, actor), *reasons]

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task | Skipped]:
        if batch.study.models[actor].can.classify:
            return self._classified(batch)
        if batch.study.models[actor].gives_reasons:
            return self._after_reasons(batch, actor)
        # Every other judge is asked the same, so the prompts are rendered once.
        return (Task(it.place, it.request, it.read, it.columns) for it in batch.once(self._rendered))

    def rows(self, batch: Batch, actor: str) -> Iterator[Row]:
        step = Step(self.name, actor)
        yield from (task.row(judge=actor, **(task.value or {})) for task in batch.tasks(step))
        yield from (skipped.place.row(judge=actor, **skipped.columns) for skipped in batch.skipped(step))

    def _rendered(self, batch: Batch) -> list[Task]:
        return [rating_task(batch.templates, item) for item in self._asked(batch)]

    def _after_reasons(self, batch: Batch, actor: str) -> Iterator[Task | Skipped]:
        """The rating is a reply of its own, so no digit in the reasons can be taken for it."""
        for reasons in batch.tasks(Step(self.reasons, actor)):
            assert isinstance(reasons.request, Generate) and reasons.columns
            name = reasons.columns.get("rubric", QUALITY)
            if not self._rates_by(name):
                continue
            if reasons.failure:
                is_waiting = self.is_optional and reasons.failure == NOT_RUN
                yield Skipped(reasons.place, NOT_RUN if is_waiting else NO_REASONS, reasons.columns)
                continue
            rubric = batch.study.all_rubrics[name]
            prompt = batch.templates.render("conclusion", highest=len(rubric.levels))
            chat = (*reasons.request.messages, Message("assistant", reasons.value), Message("user", prompt))
            yield _score_task(reasons.place, chat, rubric, reasons.columns | {"reasons": reasons.value})


class Ratings(Rating, Assessing):
    name = "rating"
    title = "Ratings"
    table = "ratings"

    def _asked(self, batch: Batch) -> Iterator[ToRate]:
        return for_quality(batch)

    def _classified(self, batch: Batch) -> Iterator[Task]:
        return map(classifier_task, usable_answers(batch))


class RubricRatings(Rating, Assessing):
    name = "rubric"
    title = "Ratings by further rubrics"
    table = "rubric_ratings"

    def actors(self, study: Study) -> Sequence[str]:
        judges = study.judges if len(study.all_rubrics) > 1 else []
        return [judge for judge in judges if study.models[judge].can.follow_prompts]

    def _asked(self, batch: Batch) -> Iterator[ToRate]:
        return for_further_rubrics(batch)

    def _rates_by(self, rubric: str) -> bool:
        return rubric != QUALITY


def rating_task(templates: Templates, item: ToRate) -> Task:
    chat = (Message("user", item.prompt(templates)),)
    return _score_task(item.answer.place, chat, item.rubric, item.columns)


def _score_task(place: Place, chat: tuple[Message, ...], rubric: Rubric, columns: Row) -> Task:
    return Task(place, Score(chat, rubric.labels), partial(read_rating, labels=rubric.labels), columns)


def read_rating(reply: Reply, labels: Sequence[str]) -> Row | Failure:
    label = read_label(reply, labels)
    if isinstance(label, Failure):
        return label
    rating = label.index + 1
    shares = label.probabilities
    return {
        "rating": rating,
        "expected_rating": sum(map(mul, count(1), shares)) if shares else rating,
        "probabilities": shares,
        "label_mass": label.mass,
    }


def classifier_task(answer: Answer) -> Task:
    task = entailment_task(answer.question, answer.place, answer.text)

    def read(reply: Reply) -> Row | Failure:
        found = task.read(reply)
        return (
            found if isinstance(found, Failure) else {"rating": found.rating, "expected_rating": found.rating}
        )

    return Task(answer.place, task.request, read, {"mode": "blind", "with_reference": True})
