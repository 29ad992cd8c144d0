"""The replies here are model-written."""

import pytest

from generation.calls import Reply
from generation.replies import read_answer

FAMILIES = [
    ("<think>", "</think>"),
    ("\n<Thinking>\n", "\n</Thinking>\n\n"),
    ("<thought>", " </thought> "),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>\n\n<|begin_of_solution|>"),
    ("<ifm|think_fast>", "</ifm|think_fast>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"),
    ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
    (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"),
    ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
]


@pytest.mark.parametrize(("opens", "closes"), FAMILIES)
def test_thinking_is_never_the_answer(opens, closes):
    assert read_answer(Reply(f"{opens}Cusco? No.{closes}It is Lima.")) == "It is Lima."
    assert read_answer(Reply(f"Cusco? No.{closes}It is Lima.")) == "It is Lima."  # the template opened it
    assert read_answer(Reply(f"{opens}Cusco, or", "length")).reason == "unclosed thinking"
    assert read_answer(Reply(f"{opens}Cusco?{closes}", "length")).reason == "empty reply"


@pytest.mark.parametrize(
    "text",
    [
        "<think>a</think><think>b</think>Lima.",
        "<|START_THINKING|>a<|END_THINKING|><|START_RESPONSE|>Lima.<|END_RESPONSE|>",
        "Sure.\n<think>\nCusco?\n</think>\nLima.",
        "<think>I end with </think> soon. Cusco?\n</think>Lima.",
        "<think>It has <reasoning>x</reasoning> in it.</think>Lima.",
        "I began with a <think> tag.\nCusco?\n</think>\nLima.",
        'Is it "Cusco"</think>\n\nLima.',
    ],
)
def test_the_answer_follows_the_last_thinking(text):
    assert read_answer(Reply(text)) == "Lima."


@pytest.mark.parametrize(
    "text",
    [
        "Some models put their notes in a <think> tag.",
        "They end their notes with </think> and then reply.",
        "Write `<think>` first and `</think>` last.",
        "The notes go in <think>like this</think>, before the reply.",
        "For example:\n```\n<think>\nnotes\n</think>\n```\nThe reply follows.",
        'Mistral writes "[THINK]".',
        "analysis of the data shows nothing.",
    ],
)
def test_an_answer_that_mentions_a_tag_stays_whole(text):
    assert read_answer(Reply(text)) == text
