"""Pairwise judging on a few questions at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from generation.pairwise.judging import verdict_task
from generation.pairwise.repeats import fail_repeats
from generation.prompts import Templates
from generation.seeding import seeded_hash
from generation.study import Study
from generation.tasks import Place, Resolve, Row, Rows, Step, Task, call_rows


@dataclass(frozen=True, slots=True)
class Contest:
    """A question, and each system's answer to it."""

    question_id: str
    question: str
    answers: dict[str, str]


class PairwiseBatch:
    def __init__(
        self, study: Study, templates: Templates, contests: Sequence[Contest], resolve: Resolve
    ) -> None:
        self._study, self._templates, self._contests, self._resolve = study, templates, contests, resolve

    def tasks(self, step: Step) -> list[Task]:
        tasks = [task for contest in self._contests for task in self._judgments(contest)]
        self._resolve(step, tasks)
        fail_repeats(tasks)
        return tasks

    def rows(self) -> Iterator[Rows]:
        for judge in self._study.pairwise.judges:
            step = Step("pairwise", judge)
            tasks = self.tasks(step)
            yield from call_rows(step, tasks)
            yield "verdicts", [_verdict_row(task, judge) for task in tasks]

    def _judgments(self, contest: Contest) -> Iterator[Task]:
        design = self._study.pairwise
        samples = [("vanilla", 1), *(("mec", sample) for sample in range(1, design.samples + 1))]
        for first, second in permutations(sorted(contest.answers), 2):
            answers = (contest.answers[first], contest.answers[second])
            # Consecutive seeds, so that no two samples of one prompt can share a key.
            base_seed = seeded_hash(self._study.seed, contest.question, *answers) % 2**30
            for method, sample in samples:
                is_sampled = method == "mec"
                yield verdict_task(
                    self._templates,
                    Place(None, contest.question_id),
                    contest.question,
                    answers,
                    {"first_system": first, "second_system": second, "method": method, "sample": sample},
                    max_tokens=design.max_tokens,
                    reasons_first=is_sampled,
                    temperature=design.temperature if is_sampled else 0.0,
                    seed=base_seed + sample if is_sampled else 0,
                )


def _verdict_row(task: Task, judge: str) -> Row:
    row = task.row(judge=judge, reply=task.reply.text if task.reply else None)
    if verdict := task.value:
        row |= {
            "first_score": verdict.first_score,
            "second_score": verdict.second_score,
            "winner": verdict.winner,
        }
    return row
