import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.calls import Reply
from generation.replies import Label, read_answer, read_label

RATINGS = ("1", "2", "3", "4", "5")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (Reply(' Say "{x}" **twice**.\n'), 'Say "{x}" **twice**.'),
        (Reply("<think>Sydney?</think>\n\nCanberra."), "Canberra."),
        (Reply("Sydney?</think>Canberra."), "Canberra."),
        (Reply("[THINK]Sydney?[/THINK]Canberra."), "Canberra."),
        (Reply("Canberra, because", "length"), "Canberra, because"),
    ],
)
def test_an_answer_is_the_reply_without_its_thinking(reply, answer):
    assert read_answer(reply) == answer


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(None), "empty reply"),
        (Reply(" \n"), "empty reply"),
        (Reply("<think>Sydney?</think>", "length"), "empty reply"),
        (Reply("<think>Sydney?", "length"), "unclosed thinking"),
        (Reply("I will not.", "refusal"), "refusal"),
    ],
)
def test_a_reply_without_an_answer_is_a_failure(reply, reason):
    assert read_answer(reply).reason == reason


def test_probabilities_are_renormalised_and_outrank_the_text():
    label = read_label(Reply("5", "length", probabilities=(0.0, 0.1, 0.1, 0.4, 0.2)), RATINGS)
    assert label.index == 3
    assert label.mass == pytest.approx(0.8)
    assert label.probabilities == pytest.approx((0, 0.125, 0.125, 0.5, 0.25))


@pytest.mark.parametrize(
    ("probabilities", "reason"),
    [
        ((0.1, 0.1, 0.1, 0.1, 0.09), "low label mass"),
        ((0, 0, 0, 0, 0), "low label mass"),
        ((0.9, math.nan, 0, 0, 0), "invalid probabilities"),
        ((math.inf, 0, 0, 0, 0), "invalid probabilities"),
        ((0.9, -0.1, 0, 0, 0), "invalid probabilities"),
        ((0.9, 0.9, 0, 0, 0), "invalid probabilities"),
        ((0.9, 0.1), "invalid probabilities"),
    ],
)
def test_bad_probabilities_are_a_failure_whatever_the_text(probabilities, reason):
    assert read_label(Reply("4", probabilities=probabilities), RATINGS).reason == reason


def test_a_refusal_is_no_rating_even_with_probabilities():
    assert read_label(Reply(None, "refusal", probabilities=(1, 0, 0, 0, 0)), RATINGS).reason == "refusal"


@given(st.tuples(*[st.floats(0.11, 0.2)] * 5))
def test_renormalising_can_be_undone(probabilities):
    label = read_label(Reply(probabilities=probabilities), RATINGS)
    assert sum(label.probabilities) == pytest.approx(1)
    assert [share * label.mass for share in label.probabilities] == pytest.approx(probabilities)


@pytest.mark.parametrize(
    ("text", "finish", "expected"),
    [
        ("1", "stop", 0),
        ("1\n\nThe answer is false because", "length", 0),
        ("1. The answer is false.", "stop", 0),
        ("1. It is accurate.\n2. It is complete.\nRating: 5", "stop", 4),
        ("1. It is accurate.\n2. It is", "length", "cut off"),
        ("1, because it is false.", "stop", 0),
        ("1: 1969", "stop", 0),
        ("1. 1969", "stop", 0),
        ("Rating: 1", "stop", 0),
        ("1 of the claims is false.", "stop", "no score"),
        ("1 - 2", "stop", "no score"),
        ("1 or 2", "stop", "no score"),
        ("10", "stop", "score off the scale"),
        ("1/10", "stop", "score off the scale"),
    ],
)
def test_a_first_digit_that_was_no_rating_gives_no_probabilities(text, finish, expected):
    label = read_label(Reply(text, finish, (0.9, 0.1, 0, 0, 0)), RATINGS)
    assert (label.reason if isinstance(expected, str) else label.index) == expected


@pytest.mark.parametrize(
    "reply",
    [
        Reply("5 seems high.</think>2", probabilities=(0, 0, 0, 0, 0.9)),
        Reply("<seed:think>Hm.</seed:think>2", probabilities=(0, 0, 0, 0, 0)),
        Reply("2 or 3?</think>2", probabilities=(0, 0.5, 0.4, 0, 0)),
        Reply("2", probabilities=(0, 0.5, 0.4, 0, 0), completion_tokens=40),  # the server kept it apart
        Reply("2", probabilities=(0, 0.1, 0, 0, 0.8)),  # and counted no tokens
        Reply("**2**", probabilities=(0, 0.01, 0, 0, 0)),
    ],
)
def test_probabilities_of_another_token_than_the_rating_are_not_used(reply):
    assert read_label(reply, RATINGS) == Label(1)


def test_probabilities_in_thinking_that_never_ends_are_no_rating():
    reply = Reply("<thought>5", "length", (0, 0, 0, 0, 0.9))
    assert read_label(reply, RATINGS).reason == "unclosed thinking"


def test_probabilities_taken_after_thinking_are_used():
    reply = Reply("<think>5?</think>2", probabilities=(0, 0.75, 0.25, 0, 0), after_thinking=True)
    assert read_label(reply, RATINGS) == Label(1, (0, 0.75, 0.25, 0, 0), 1.0)
