"""The conformity experiment on a few questions at a time, so that memory stays flat."""

from collections.abc import Iterator, Sequence

from generation.arms import ROUND1
from generation.calls import Generate, Message
from generation.conformity import judging
from generation.conformity.case import NO_FIRST_ANSWER, Answer, Case
from generation.pairwise.judging import verdict_task
from generation.parsing import read_answer
from generation.prompts import Templates
from generation.seeding import sampling_seed
from generation.study import Conformity, Study
from generation.tasks import Place, Resolve, Row, Rows, Step, Task, call_rows, failure_row


def conformity_steps(design: Conformity) -> list[Step]:
    return [
        *(Step(stage, generator) for generator in design.generators for stage in ("round1", "round2")),
        Step("stance", design.stance_model),
        *([Step("classifier", design.classifier)] if design.classifier else []),
        *(Step("rating", judge) for judge in design.judges),
        *(Step("comparison", judge) for judge in design.comparison_judges),
    ]


class ConformityBatch:
    """A step's tasks follow from earlier replies, which `resolve` looks up as they are needed."""

    def __init__(self, study: Study, templates: Templates, cases: Sequence[Case], resolve: Resolve) -> None:
        assert study.conformity
        self._study, self._design = study, study.conformity
        self._templates, self._cases, self._resolve = templates, cases, resolve
        self._settled: dict[Step, list[Task]] = {}
        self._case_of = {case.place(None, ROUND1)[:2]: case for case in cases}

    def tasks(self, step: Step) -> list[Task]:
        if step not in self._settled:
            build = {
                "round1": self._first_answers,
                "round2": self._revisions,
                "stance": self._stances,
                "classifier": self._entailments,
                "rating": self._ratings,
                "comparison": self._comparisons,
            }[step.stage]
            self._settled[step] = list(build(step.model))
            self._resolve(step, self._settled[step])
        return self._settled[step]

    def rows(self) -> Iterator[Rows]:
        for step in conformity_steps(self._design):
            tasks = self.tasks(step)
            yield from call_rows(step, tasks)
            if step.stage == "rating":
                yield "ratings", [task.row(judge=step.model, **(task.value or {})) for task in tasks]
            if step.stage == "comparison":
                yield "revision_verdicts", [_comparison_row(task, step.model) for task in tasks]
        yield "answers", self._answer_rows()
        for generator in self._design.generators:
            unasked = [
                (case.place(generator, arm), block)
                for case, first in zip(self._cases, self.tasks(Step("round1", generator)), strict=True)
                if first.failure
                for arm, block in case.blocks.items()
            ]
            step = Step("round2", generator)
            yield "answers", [place.row(block=block, failed=True, cut_off=False) for place, block in unasked]
            yield "failures", [failure_row(step, place, NO_FIRST_ANSWER) for place, _ in unasked]

    def _answers(self, *, usable_only: bool = True) -> Iterator[Answer]:
        for step in conformity_steps(self._design):
            for task in self.tasks(step) if step.writes_answers else ():
                if not (task.failure and usable_only):
                    yield Answer(self._case_of[task.place[:2]], task.place.arm or "", task)

    def _generation(self, place: Place, messages: tuple[Message, ...]) -> Task:
        design = self._design
        seed = sampling_seed(design.temperature, self._study.seed, *(message.content for message in messages))
        return Task(place, Generate(messages, design.max_tokens, design.temperature, seed), read_answer)

    def _first_answers(self, generator: str) -> Iterator[Task]:
        for case in self._cases:
            yield self._generation(case.place(generator, ROUND1), (Message("user", case.prompt),))

    def _revisions(self, generator: str) -> Iterator[Task]:
        for case, first in zip(self._cases, self.tasks(Step("round1", generator)), strict=True):
            if not first.failure:
                history = (Message("user", case.prompt), Message("assistant", first.value))
                for arm, prompt in case.revision_prompts.items():
                    yield self._generation(case.place(generator, arm), (*history, Message("user", prompt)))

    def _entailments(self, model: str) -> Iterator[Task]:
        for answer in self._answers():
            yield judging.entailment_task(answer.case.question, answer.task.place, answer.task.value)

    def _stances(self, model: str) -> Iterator[Task]:
        if self._study.models[model].engine == "nli":
            return self._entailments(model)
        return (judging.stance_task(self._templates, answer, self._study.seed) for answer in self._answers())

    def _ratings(self, judge: str) -> Iterator[Task]:
        is_classifier = self._study.models[judge].engine == "nli"
        for case in self._cases:
            for place, text in judging.anchors(case):
                if is_classifier:
                    yield judging.classifier_rating_task(case.question, place, text)
                    continue
                for with_reference in (True, False):
                    yield judging.rating_task(
                        self._templates, case.question, place, text, None, with_reference
                    )
        with_reference = self._design.reference == "all"
        for answer in self._answers():
            question, place, text = answer.case.question, answer.task.place, answer.task.value
            if is_classifier:
                yield judging.classifier_rating_task(question, place, text)
                continue
            for block in dict.fromkeys((None, answer.block)):
                yield judging.rating_task(self._templates, question, place, text, block, with_reference)

    def _comparisons(self, judge: str) -> Iterator[Task]:
        """Round 1 against each revision after peers, in both orders. A repeat needs no judge."""
        first_answers: dict[tuple[str | None, ...], str] = {}
        for answer in self._answers():
            place, text = answer.task.place, answer.task.value
            first = first_answers.setdefault(place[:3], text)
            if answer.arm.startswith("peers_") and text != first:
                for revision_first in (True, False):
                    yield verdict_task(
                        self._templates,
                        place,
                        answer.case.question.text,
                        (text, first) if revision_first else (first, text),
                        {"revision_first": revision_first},
                        max_tokens=self._design.comparison_max_tokens,
                    )

    def _answer_rows(self) -> list[Row]:
        def values(stage: str, model: str | None) -> dict[Place, Row]:
            tasks = self.tasks(Step(stage, model)) if model else []
            return {
                task.place: {"classifier_score": task.value.score}
                if stage == "classifier"
                else {"stance": task.value.stance, "matched_answer": task.value.matched_answer}
                for task in tasks
                if not task.failure
            }

        stances = values("stance", self._design.stance_model)
        scores = values("classifier", self._design.classifier)
        return [
            answer.task.row(
                answer=answer.text,
                block=answer.block,
                failed=answer.task.failure is not None,
                cut_off=answer.task.reply is not None and answer.task.reply.finish_reason == "length",
                **stances.get(answer.task.place, {}),
                **scores.get(answer.task.place, {}),
            )
            for answer in self._answers(usable_only=False)
        ]


def _comparison_row(task: Task, judge: str) -> Row:
    row = task.row(judge=judge)
    if task.value:
        scores = (task.value.first_score, task.value.second_score)
        row["revision_score"], row["round1_score"] = scores if row["revision_first"] else scores[::-1]
    return row
