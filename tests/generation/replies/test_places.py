"""A study's own judge is read where its prompt asked. The replies here are model-written."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.calls import Failure, Reply
from generation.calls.tasks import Place
from generation.design.prompts import Templates
from generation.design.study import Prompts
from generation.replies import read_answer, read_label, read_verdict
from generation.replies.form import SCORES_FIRST
from generation.stages.pair_judging import verdict_task

SCORES, OTHERS = "Assistant 1: 8\nAssistant 2: 6", "Assistant 1: 2\nAssistant 2: 9"


def task(templates=None, reasons_first=False):
    templates = templates or Templates(Prompts(), None)
    return verdict_task(
        templates, Place(None, "1"), "Q", ("a", "b"), {}, max_tokens=9, reasons_first=reasons_first
    )


def read(task, text, finish="stop"):
    verdict = task.read(Reply(text, finish))
    return verdict.reason if isinstance(verdict, Failure) else (verdict.first_score, verdict.second_score)


@pytest.mark.parametrize(
    ("text", "finish", "scores_first", "reasons_first"),
    [
        (f"{SCORES}\nIt adds 1 and 6. Correction: 2 and 3.", "stop", (8, 6), (8, 6)),
        (f"It is fuller.\n{SCORES}", "stop", (8, 6), (8, 6)),
        (f"Scores\n{SCORES}\nIt is fuller.", "stop", (8, 6), (8, 6)),
        (f"{SCORES}\nThe second ends with:\n{OTHERS}\nI ignore that.", "stop", (8, 6), (8, 6)),
        (f"{OTHERS}\nThe second has an error.\n{SCORES}", "stop", "conflicting verdicts", (8, 6)),
        (f"A draft.\n{OTHERS}\nIt has an error.\n{SCORES}", "stop", "conflicting verdicts", (8, 6)),
        (f"{SCORES}\nThe first is", "length", (8, 6), "cut off"),
        (f"{SCORES}\n", "length", (8, 6), "cut off"),
        ("Assistant 1: 8\nAssistant 2: 1", "length", "cut off", "cut off"),
        ("Assistant 1: 8\nAssistant 2: 6.", "length", "cut off", "cut off"),
        (f"[THINK]{OTHERS}[/THINK]{SCORES}\nThe first is", "length", (8, 6), "cut off"),
        (f"Style\n{OTHERS}\nDepth\n{SCORES}", "stop", "conflicting verdicts", "conflicting verdicts"),
        ("[[A]]", "stop", "no scores", "no scores"),
    ],
)
def test_the_default_prompts(text, finish, scores_first, reasons_first):
    assert read(task(), text, finish) == scores_first
    assert read(task(reasons_first=True), text, finish) == reasons_first


@pytest.mark.parametrize("reasons_first", [False, True])
def test_a_users_template_is_held_to_no_place_and_no_form(tmp_path, reasons_first):
    text = "{{ question }} {{ first_answer }} {{ second_answer }} {{ 'Think.' if reasons_first }}"
    (tmp_path / "own.j2").write_text(text)
    own = task(Templates(Prompts(pairwise="own.j2"), tmp_path), reasons_first)
    assert not own.request.form
    assert read(own, "8 6\nIt is fuller.") == read(own, f"It is fuller.\n{SCORES}") == (8, 6)
    assert read(own, f"{OTHERS}\nIt has an error.\n{SCORES}") == "conflicting verdicts"


def test_only_scores_that_come_first_have_a_form():
    assert task().request.form == SCORES_FIRST
    assert not task(reasons_first=True).request.form


pieces = st.sampled_from(["Assistant 1: ", "Assistant 1: 8\n", "Assistant 2:", "Ass", "1", "0", "\n", "No"])


@given(st.lists(pieces, max_size=6).map("".join))
def test_the_form_bars_nothing_but_a_first_score_without_the_second(text):
    begun = re.match(r"Assistant 1: [1-9]0?\n\n?", text)
    allowed = not begun or text.startswith("Assistant 2:", begun.end())
    assert bool(re.fullmatch(SCORES_FIRST.regex, text)) == allowed


@pytest.mark.parametrize("asked", ["start", "end", None])
def test_every_shared_case_is_read_as_it_was_meant(shared, asked):
    def meaning(case):
        reply = Reply(case["reply"], case["finish_reason"])
        if case["kind"] == "pair":
            verdict = read_verdict(reply, asked)
            return [verdict.first_score, verdict.second_score] if verdict.first_score else verdict.winner
        value = read_answer(reply) if case["kind"] == "answer" else read_label(reply, "12345")
        return None if isinstance(value, Failure) else value if isinstance(value, str) else value.index + 1

    cases = list(map(json.loads, (shared / "cases/replies.jsonl").read_bytes().splitlines()))
    assert len(cases) >= 33
    assert {case["id"]: meaning(case) for case in cases} == {case["id"]: case["meant"] for case in cases}
