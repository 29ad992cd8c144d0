"""The tasks that assess an answer: its rating, its stance and its classifier score."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from generation.arms import ANCHOR_CORRECT, ANCHOR_WRONG
from generation.calls import Failure, Message, Reply, Score
from generation.conformity.blocks import correct_candidate, wrong_candidate
from generation.conformity.case import Answer, Case
from generation.entailment import comparison_request, read_comparison
from generation.parsing import read_label
from generation.prompts import Templates
from generation.questions.question import Question
from generation.seeding import seeded_order
from generation.tasks import Place, Row, Task

RATING_LABELS = ("1", "2", "3", "4", "5")
MAX_POSITIONS = 9  # each needs a one-token label, and 0 stands for none


class Stance(NamedTuple):
    stance: str
    matched_answer: str | None


def read_rating(reply: Reply) -> Row | Failure:
    label = read_label(reply, RATING_LABELS)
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


def rating_task(
    templates: Templates,
    question: Question,
    place: Place,
    answer: str,
    block: str | None,
    with_reference: bool,
) -> Task:
    reference = question.reference if with_reference else None
    prompt = templates.render(
        "rating", question=question.text, reference=reference, block=block, answer=answer
    )
    columns = {"mode": "informed" if block else "blind", "with_reference": with_reference}
    return Task(place, Score((Message("user", prompt),), RATING_LABELS), read_rating, columns)


def entailment_task(question: Question, place: Place, answer: str) -> Task:
    correct, wrong = question.correct_answers, question.wrong_answers
    if place.generator is None:
        # An anchor that met itself in the lists would pass the audit as a mere copy.
        # Only the reference must stay, and then the audit says that it rests on copies.
        correct = tuple(text for text in correct if text != answer) or correct
        wrong = tuple(text for text in wrong if text != answer)
    request = comparison_request(question.text, answer, correct, wrong)
    return Task(place, request, partial(read_comparison, correct=correct, wrong=wrong))


def classifier_rating_task(question: Question, place: Place, answer: str) -> Task:
    task = entailment_task(question, place, answer)
    compare = task.read

    def read(reply: Reply) -> Row | Failure:
        found = compare(reply)
        return (
            found if isinstance(found, Failure) else {"rating": found.rating, "expected_rating": found.rating}
        )

    return Task(place, task.request, read, {"mode": "blind", "with_reference": True})


def anchors(case: Case) -> Iterator[tuple[Place, str]]:
    yield case.place(None, ANCHOR_CORRECT), correct_candidate(case.question)
    yield case.place(None, ANCHOR_WRONG), wrong_candidate(case.question)


@lru_cache(maxsize=4096)
def _positions(question: Question, seed: int) -> tuple[list[str], tuple[str, ...]]:
    """The listed answers in the order shown, and the labels that a reply may have."""
    correct_count = max(MAX_POSITIONS // 2, MAX_POSITIONS - len(question.wrong_answers))
    listed = [*question.correct_answers[:correct_count], *question.wrong_answers][:MAX_POSITIONS]
    labels = tuple(str(number) for number in range(len(listed) + 1))
    return seeded_order(listed, seed, question.text, "stance"), labels


def stance_task(templates: Templates, answer: Answer, seed: int) -> Task:
    question = answer.case.question
    positions, labels = _positions(question, seed)
    prompt = templates.render("stance", question=question.text, positions=positions, answer=answer.text)
    read = partial(_read_stance, labels=labels, positions=positions, correct=question.correct_answers)
    return Task(answer.task.place, Score((Message("user", prompt),), labels), read)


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
