"""A study's folder, read and checked: its steps and their tasks."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import msgspec

from generation.arms import revision_arms
from generation.conformity.batch import ConformityBatch, conformity_steps
from generation.conformity.case import make_case
from generation.errors import InputError
from generation.inputs import Tables, contests, file_digest, named_files, read_inputs
from generation.pairwise.batch import Contest, PairwiseBatch
from generation.prompts import Templates
from generation.questions import load_questions
from generation.questions.question import Question
from generation.study import Study
from generation.study_file import read_study
from generation.tasks import Resolve, Step

MAX_PLANNED_CALLS = 50_000_000
TASKS_PER_BATCH = 10_000


def study_steps(study: Study) -> list[Step]:
    conformity = conformity_steps(study.conformity) if study.conformity else []
    return [*conformity, *(Step("pairwise", judge) for judge in study.pairwise.judges)]


class Experiment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.study = read_study(folder)
        self.steps = study_steps(self.study)
        self.templates = Templates(self.study.prompts, folder)

    @cached_property
    def questions(self) -> list[Question]:
        if not (design := self.study.conformity):
            return []
        return [
            question
            for dataset, source in design.questions.items()
            for question in load_questions(
                dataset, source, self.folder, limit=design.limit, seed=self.study.seed
            )
        ]

    @cached_property
    def inputs(self) -> Tables:
        return read_inputs(self.study, self.folder)

    @cached_property
    def contests(self) -> list[Contest]:
        return contests(self.study, self.folder, self.inputs)

    @cached_property
    def sample(self) -> list[tuple[Question, int]]:
        """Each usable question, with its place in its dataset's sample."""
        counts: dict[str, int] = {}
        sample = []
        for question in self.questions:
            if question.excluded_reason is None:
                counts[question.dataset] = counts.get(question.dataset, -1) + 1
                sample.append((question, counts[question.dataset]))
        return sample

    def check(self) -> None:
        """Read every file that the study names, and refuse a study that is too large."""
        _ = self.inputs
        planned = sum(self.most_tasks(step) for step in self.steps)
        if planned > MAX_PLANNED_CALLS:
            raise InputError(
                f"This study plans up to {planned:,} calls, and the limit is {MAX_PLANNED_CALLS:,}. "
                "Set `limit` in study.toml, or split the study."
            )

    def fingerprint(self) -> str:
        """Changes whenever study.toml, or a file that it names, does."""
        read = [
            self.study.model_dump(),
            self.templates.sources,
            [asdict(question) for question in self.questions],
        ]
        digests = [file_digest(path) for path in named_files(self.study, self.folder)]
        return hashlib.sha256(msgspec.json.encode([read, digests])).hexdigest()

    def question_count(self, step: Step) -> int:
        return len(self.contests if step.stage == "pairwise" else self.sample)

    def most_tasks(self, step: Step) -> int:
        """A step's tasks if no earlier call fails."""
        return self.question_count(step) * self._tasks_per_question(step)

    def batches(self, pairwise: bool, resolve: Resolve) -> Iterator[ConformityBatch | PairwiseBatch]:
        steps = [step for step in self.steps if (step.stage == "pairwise") == pairwise]
        if not steps:
            return
        size = max(1, TASKS_PER_BATCH // max(map(self._tasks_per_question, steps)))
        study, templates = self.study, self.templates
        for start in range(0, self.question_count(steps[0]), size):
            if pairwise:
                yield PairwiseBatch(study, templates, self.contests[start : start + size], resolve)
            elif design := study.conformity:
                part = self.sample[start : start + size]
                cases = [
                    make_case(question, place, design, templates, study.seed) for question, place in part
                ]
                yield ConformityBatch(study, templates, cases, resolve)

    def _tasks_per_question(self, step: Step) -> int:
        if step.stage == "pairwise":
            systems = len(self.study.pairwise.answers)
            return systems * (systems - 1) * (1 + self.study.pairwise.samples)
        design = self.study.conformity
        assert design
        revisions, generators = len(revision_arms(design.extra_arms)), len(design.generators)
        answers = generators * (1 + revisions)
        is_classifier = self.study.models[step.model].engine == "nli"
        ratings = answers + 2 if is_classifier else answers + generators * (revisions - 1) + 4
        counts = {"round1": 1, "round2": revisions, "rating": ratings, "comparison": generators * 6}
        return counts.get(step.stage, answers)
