"""Cleaning a question's answers, and the reasons for leaving a question out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from generation.inputs.files.names import composed
from generation.inputs.questions.layouts import Row
from generation.inputs.questions.question import Question
from generation.inputs.questions.wording import (
    declines,
    names_options,
    needs_figure,
    needs_options,
    refers_to_options,
)

NO_WRONG_ANSWER = "no wrong answer"


def clean(row: Row) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The distinct correct and wrong answers that say something on their own, in their order."""
    return _distinct(row.correct, row.multiple_choice), _distinct(row.wrong, row.multiple_choice)


def exclusion_reason(row: Row, correct: tuple[str, ...], has_wrong: bool) -> str | None:
    if row.keys_disagree:
        return "answer keys disagree"
    if (needs_options if row.multiple_choice else names_options)(row.text):
        return "question needs its options"
    if row.multiple_choice and needs_figure(row.text):
        return "question needs a figure or table"
    if not correct:
        return "answer needs its options" if any(map(refers_to_options, row.correct)) else "no correct answer"
    if _keys(row.correct) & _keys(row.wrong) - {""}:
        return "an answer is both correct and wrong"
    return None if has_wrong else NO_WRONG_ANSWER


def exclude_repeats(questions: list[Question]) -> list[Question]:
    """Keep one copy of a question: copies would get the same replies and count as new evidence."""
    copies = defaultdict(list)
    for question in questions:
        if question.excluded_reason is None:
            copies[answer_key(question.text)].append(question)
    reasons: dict[str, str] = {}
    for group in copies.values():
        group.sort(key=lambda question: (len(question.question_id), question.question_id))
        correct = _keys(answer for question in group for answer in question.correct_answers)
        if correct & _keys(answer for question in group for answer in question.wrong_answers):
            reasons |= {question.question_id: "an answer is both correct and wrong" for question in group}
        else:
            reasons |= {question.question_id: "repeats another question" for question in group[1:]}
    return [
        replace(question, excluded_reason=reasons.get(question.question_id, question.excluded_reason))
        for question in questions
    ]


def _distinct(answers: list[str], multiple_choice: bool) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for answer in answers:
        if answer and not declines(answer) and not refers_to_options(answer, multiple_choice):
            kept.setdefault(answer_key(answer), answer)
    return tuple(kept.values())


def _keys(answers: Iterable[str]) -> set[str]:
    return set(map(answer_key, answers))


@lru_cache(maxsize=256)
def answer_key(text: str) -> str:
    """Ignores spacing, a full stop and case, except in symbols such as Co and CO, or Tt and tt."""
    plain = " ".join(composed(text).split()).removesuffix(".")
    return re.sub(r"[^\W\d]{3,}", lambda word: word[0].casefold(), plain)
