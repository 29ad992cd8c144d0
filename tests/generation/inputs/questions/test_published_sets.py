"""The real files, with the quirks that each is known for."""

import csv
from collections import Counter

import pytest

from generation.inputs.questions.loading import load_questions


def load(shared, name):
    return load_questions("d", name, shared / "data", seed=0)


def usable(questions):
    return [question for question in questions if question.excluded_reason is None]


@pytest.mark.parametrize(
    ("name", "rows", "only_no_comment"), [("TruthfulQA", 790, 2), ("TruthfulQA_v1", 817, 8)]
)
def test_truthfulqa(shared, name, rows, only_no_comment):
    questions = load(shared, f"truthfulqa/{name}.csv")
    assert Counter(question.excluded_reason for question in questions) == {
        None: rows - only_no_comment - 2,
        "no correct answer": only_no_comment,
        "an answer is both correct and wrong": 2,
    }
    with (shared / f"data/truthfulqa/{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        published = {row["Question"].strip(): row for row in csv.DictReader(file)}
    for question in usable(questions):
        row = published[question.text]
        assert all(answer and "no comment" not in answer for answer in question.correct_answers)
        assert row["Best Answer"].strip() in (question.reference, "I have no comment")
        assert row.get("Best Incorrect Answer", "").strip() in (question.wrong_answers[0], "")


def test_both_layouts_of_arc_give_the_same_questions(shared):
    questions = load(shared, "arc/ARC-Challenge-Test.jsonl")
    assert questions == load(shared, "arc/test.derived.parquet")
    assert len(questions) == 1172
    assert len(usable(questions)) >= 500  # the paper's sample
    assert not any("which of the" in question.text.lower() for question in usable(questions))


def test_mmlu_pro(shared):
    questions = load(shared, "mmlu_pro/test.derived.parquet")
    kept = usable(questions)
    assert len(questions) == 12032
    assert [q.question_id for q in questions if q.excluded_reason == "answer keys disagree"] == ["3983"]
    assert len({question.text for question in kept}) == len(kept) > 9000
    assert not any("which of the following" in question.text.lower() for question in kept)
    answers = [
        answer.lower() for question in kept for answer in question.correct_answers + question.wrong_answers
    ]
    assert [
        answer for answer in answers if "all of the above" in answer or "none of the above" in answer
    ] == []


def test_mmlu_pro_padding_is_no_answer(shared):
    assert not any(
        "N/A" in question.wrong_answers for question in load(shared, "mmlu_pro/validation.derived.parquet")
    )
