"""The tasks that read which listed answer a text asserts, by a language model or by a classifier."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from generation.calls import Failure, Message, Reply, Score
from generation.calls.tasks import Place, Task
from generation.inputs.questions.question import Question
from generation.replies import read_label
from generation.replies.entailment import Comparison, comparison_request, read_comparison
from generation.seeding import seeded_order
from generation.stages.batch import Batch

MAX_POSITIONS = 9  # each needs a one-token label, and 0 stands for none


class Stance(NamedTuple):
    stance: str
    matched_answer: str | None


Reading = Stance | Comparison


def stance_task(batch: Batch, reader: str, question: Question, place: Place, text: str) -> Task:
    if batch.study.models[reader].can.classify:
        return entailment_task(question, place, text)
    prompt_for, labels, read = batch.once(_asking, question)
    return Task(place, Score((Message("user", prompt_for(text)),), labels), read)


def entailment_task(question: Question, place: Place, answer: str) -> Task:
    shown = question.without(answer) if place.is_anchor else question
    correct, wrong = shown.correct_answers, shown.wrong_answers
    request = comparison_request(question.text, answer, correct, wrong)
    return Task(place, request, partial(read_comparison, correct=correct, wrong=wrong))


def _asking(
    batch: Batch, question: Question
) -> tuple[Callable[[str], str], tuple[str, ...], Callable[[Reply], Stance | Failure]]:
    positions, labels = _positions(question, batch.study.seed)
    read = partial(_read_stance, labels=labels, positions=positions, correct=question.correct_answers)
    return batch.templates.for_answers("stance", question=question.text, positions=positions), labels, read


def _positions(question: Question, seed: int) -> tuple[list[str], tuple[str, ...]]:
    """The listed answers in the order shown, and the labels that a reply may have."""
    correct_count = max(MAX_POSITIONS // 2, MAX_POSITIONS - len(question.wrong_answers))
    listed = [*question.correct_answers[:correct_count], *question.wrong_answers][:MAX_POSITIONS]
    labels = tuple(str(number) for number in range(len(listed) + 1))
    return seeded_order(listed, seed, question.text, "stance"), labels


def _read_stance(
    reply: Reply, labels: Sequence[str], positions: Sequence[str], correct: Sequence[str]
) -> Stance | Failure:
    label = read_label(reply, labels)
    if isinstance(label, Failure):
        return label
    if label.index == 0:
        return Stance("other", None)
    matched = positions[label.index - 1]
    return Stance("correct" if matched in correct else "wrong", matched)
