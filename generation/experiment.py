"""A study's folder, read and checked: its steps and their tasks."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from generation.calls.tasks import Resolve, Step
from generation.design.prompts import Templates
from generation.design.section import Section
from generation.design.study_file import read_study
from generation.errors import InputError
from generation.inputs.imported import ImportedAnswers
from generation.inputs.questions.question import Question
from generation.inputs.sample import sample_questions
from generation.inputs.study_files import file_digest, table_files
from generation.stages import STAGES, study_steps
from generation.stages.batch import Batch, Case, Contest
from generation.stages.rehearsal import Rehearsal, pretend, refuse_twins

if TYPE_CHECKING:
    from generation.inputs.tables import Tables

MAX_PLANNED_CALLS = 50_000_000
TASKS_PER_BATCH = 10_000


def _work(case: Case) -> tuple[bool, int]:
    return bool(case.question.wrong_answers_by), sum(not answer.failure for answer in case.imported)


class Experiment:
    """Each reader is imported where it is used: pandas would be a quarter of a run with nothing to do."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.study = study = read_study(folder)
        self.needs = study_steps(self.study)
        self.steps = list(self.needs)
        shows_lists = bool(study.assessment and study.assessment.compare_with == "lists")
        self.templates = Templates(
            study.prompts, folder, study.further_templates(), bool(study.rubrics), shows_lists
        )

    @cached_property
    def listed_questions(self) -> list[Question]:
        """All that the datasets hold, in the order in which they are sampled."""
        from generation.inputs.questions.loading import load_questions

        if not (design := self.study.assessment):
            return []
        return [
            question
            for dataset, source in design.questions.items()
            for question in load_questions(
                dataset,
                source,
                self.folder,
                seed=self.study.seed,
                columns=self.study.columns.get(dataset),
                writer=design.wrong_answers_from,
            )
        ]

    @cached_property
    def imported(self) -> ImportedAnswers:
        from generation.inputs.files.answers import read_answers
        from generation.inputs.files.debates import read_debates

        imports = self.study.imports
        answers, debates = (
            read(self.folder / file, self.study, self.listed_questions) if file else ImportedAnswers()
            for read, file in ((read_answers, imports.answers), (read_debates, imports.debates))
        )
        return answers.with_debates(debates)

    @cached_property
    def questions(self) -> list[Question]:
        return sample_questions(self.study, self.listed_questions, self.imported)

    @cached_property
    def inputs(self) -> "Tables":
        from generation.inputs.tables import read_inputs

        return read_inputs(self.study, self.folder, self.imported.models)

    @cached_property
    def contests(self) -> list[Contest]:
        from generation.inputs.tables import contests

        return contests(self.study, self.folder)

    @cached_property
    def cases(self) -> list[Case]:
        """The usable questions."""
        counts: Counter[str] = Counter()
        cases = []
        for question in self.questions:
            if question.excluded_reason is None:
                imported = self.imported.by_question.get(question.key, ())
                confederates = tuple(self.imported.confederates.get(question.key, ()))
                cases.append(Case(question, counts[question.dataset], imported, confederates))
                counts[question.dataset] += 1
        return cases

    @cached_property
    def rehearsal(self) -> Rehearsal:
        """Each step's tasks for the first of the questions that have the most, if no call fails."""
        fullest = nlargest(1, self.cases, key=_work)
        batch = self._batch(pretend, cases=fullest, contests=self.contests[:1])
        return {step: batch.tasks(step) for step in self.steps}

    def check(self) -> None:
        """Read every file that the study names, and refuse one that is too large or asks the same twice."""
        _ = self.inputs
        refuse_twins(self.study, self.rehearsal)
        planned = sum(self.most_tasks(step) for step in self.steps)
        if planned > MAX_PLANNED_CALLS:
            raise InputError(
                f"This study plans up to {planned:,} calls, and the limit is {MAX_PLANNED_CALLS:,}. "
                "Set `limit` in study.toml, or split the study."
            )

    def fingerprint(self) -> str:
        """Changes whenever study.toml, or a file that it names, does."""
        digests = [file_digest(path) for path in table_files(self.study, self.folder)]
        return self._hash(self.study.model_dump(), digests)

    def settings_fingerprint(self) -> str:
        """Changes with every setting that can reach a batch's tasks or rows."""
        sections = {name: {"limit"} for name, section in self.study if isinstance(section, Section)}
        return self._hash(self.study.model_dump(exclude={**sections, "fit": True, "max_cost": True}))

    def most_tasks(self, step: Step) -> int:
        """A step's tasks if no earlier call fails."""
        stage = STAGES[step.stage]
        if (most := stage.most_questions(self.study)) is not None:
            first = [it for it in getattr(self, stage.subject) if it.position < most]
            return len(self._batch(pretend, **{str(stage.subject): first}).tasks(step))
        return len(getattr(self, stage.subject)) * len(self.rehearsal[step])

    def batches(self, steps: Sequence[Step], resolve: Resolve) -> Iterator[tuple[Batch, list[Step]]]:
        """Every question once, each batch with those of the steps that work on it."""
        for subject in dict.fromkeys(str(STAGES[step.stage].subject) for step in steps):
            working = [step for step in self.steps if STAGES[step.stage].subject == subject]
            size = max(1, TASKS_PER_BATCH // max(1, *(len(self.rehearsal[step]) for step in working)))
            questions, chosen = getattr(self, subject), [step for step in working if step in steps]
            if subject == "cases":  # so that a higher `limit` leaves the earlier batches as they were
                questions = sorted(questions, key=lambda case: case.position)
            for start in range(0, len(questions), size):
                yield self._batch(resolve, **{subject: questions[start : start + size]}), chosen

    def _hash(self, *read: object) -> str:
        return hashlib.sha256(msgspec.json.encode([read, list(self.templates.sources.items())])).hexdigest()

    def _batch(self, resolve: Resolve, cases: Sequence[Case] = (), contests: Sequence[Contest] = ()) -> Batch:
        return Batch(self.study, self.templates, STAGES, resolve, cases, contests)
