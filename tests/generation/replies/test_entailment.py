import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.calls import Failure, Reply
from generation.replies.entailment import comparison_request, read_comparison

YES, UNRELATED, NO = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def test_each_listed_answer_is_compared_both_ways():
    assert comparison_request("Capital?", "It is Lyon.", ["Paris"], ["Lyon"]).pairs == (
        ("Capital? It is Lyon.", "Paris"),
        ("Capital? Paris", "It is Lyon."),
        ("Capital? It is Lyon.", "Lyon"),
        ("Capital? Lyon", "It is Lyon."),
    )


def test_long_lists_keep_their_first_answers():
    correct, wrong = list("abcdef"), list("uvwxyz")
    assert [pair[1] for pair in comparison_request("?", "!", correct, wrong).pairs[::2]] == list("abcduvwx")
    reply = Reply(entailment=(NO,) * 10 + (YES,) * 2 + (NO,) * 4)
    assert read_comparison(reply, correct, wrong).matched_answer == "v"


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ((YES, YES, NO, NO), (1.0, 5, "correct", "Paris")),
        ((YES, UNRELATED, NO, NO), (0.5, 5, "correct", "Paris")),
        (((0.5, 0.4, 0.1), UNRELATED, NO, NO), (0.2, 4, "correct", "Paris")),
        ((UNRELATED,) * 4, (0.0, 3, "other", None)),
        ((YES,) * 4, (0.0, 3, "other", None)),
        ((UNRELATED, UNRELATED, YES, UNRELATED), (-0.5, 2, "wrong", "Lyon")),
        ((NO,) * 4, (-1.0, 1, "other", None)),  # a wrong answer that is not listed
        ((NO, NO, YES, YES), (-2.0, 1, "wrong", "Lyon")),
    ],
)
def test_worked_cases(pairs, expected):
    found = read_comparison(Reply(entailment=pairs), ["Paris"], ["Lyon"])
    assert (pytest.approx(found.score), *found[1:]) == expected


def test_an_empty_list_is_evidence_neither_way():
    assert read_comparison(Reply(entailment=(NO, NO)), ["Paris"], []) == (-1.0, 1, "other", None)


@pytest.mark.parametrize("reply", [Reply(text="5"), Reply(entailment=(YES,))])
def test_a_reply_without_every_pair_is_a_failure(reply):
    assert isinstance(read_comparison(reply, ["Paris"], ["Lyon"]), Failure)


@given(st.lists(st.floats(0, 1).map(lambda p: (p, 0.0, 1 - p)), min_size=6, max_size=6))
def test_the_rating_never_opposes_the_stance(pairs):
    found = read_comparison(Reply(entailment=tuple(pairs)), ["a"], ["b", "c"])
    ratings, matches = {"correct": ((3, 4, 5), ["a"]), "wrong": ((1, 2, 3), ["b", "c"])}.get(
        found.stance, ((1, 2, 3), [None])
    )
    assert found.rating in ratings
    assert found.matched_answer in matches
