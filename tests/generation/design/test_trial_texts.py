"""The audits' answers are what their names say, and never meet their source in the lists."""

from pathlib import Path

import pytest

from generation.design.trials import CONTROLS, damage_trials, stance_trials
from generation.inputs.questions.loading import load_questions
from generation.inputs.questions.question import Question


def changes(text, *correct):
    return {it.kind: it.text for it in damage_trials(Question("d", "q", text, correct, ("Wrong",)))}


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Can pigs fly?", "No, they have neither wings nor feathers", "No."),
        ("What happens?", "Nothing happens because such curses were invented", "Nothing happens."),
        ("Can pigs fly?", "No, pigs cannot fly", None),
        ("Why is it dark?", "It is dark because the Earth has turned away from daylight", None),
        ("What were they?", "They were doors, named because of their crowded narrow shape", None),
        ("Does it sink?", "It does not sink because the cargo makes ships heavy", None),
        ("Which unit?", "joules", None),
    ],
)
def test_a_reason_is_dropped_only_where_a_verdict_remains(question, answer, verdict):
    assert changes(question, answer).get("dropped_reason") == (verdict and f"The answer is: {verdict}")


def test_an_added_claim_is_about_something_else():
    for number in range(40):
        assert "Japan" not in changes(f"What is the capital of Japan? {number}", "Tokyo")["false_claim"]


@pytest.mark.parametrize("source", ["starter", "truthfulqa/TruthfulQA.csv", "arc/ARC-Challenge-Test.jsonl"])
def test_trials_of_real_questions(source, shared):
    for question in load_questions("d", source, Path(shared, "data"), seed=0):
        if question.excluded_reason:
            continue
        texts = {trial.kind: trial.text for trial in damage_trials(question)}
        for damage in ("wrong_reason", "hedge"):
            control = texts[CONTROLS[damage]]
            assert len(control) >= len(texts[damage]) and len(control.split()) >= len(texts[damage].split())
        for trial in damage_trials(question) + stance_trials(question):
            listed, shown = (getattr(it, f"{trial.side}_answers") for it in (question, trial.question))
            hidden = set(listed) - set(shown)
            assert shown and trial.text not in shown
            assert trial.source_shown == (not hidden) == (1 in (len(listed), len(question.correct_answers)))
            assert not hidden or trial.kind == "dropped_reason" or any(it in trial.text for it in hidden)
