"""A judge's verdict on a pair of answers: two scores, or only a winner."""

import re
from typing import Literal

from msgspec import Struct

from generation.calls import Failure, Reply
from generation.replies import marks
from generation.replies.places import Asked, read_mark, read_numbers
from generation.replies.text import failure, plain_lines

Winner = Literal["first", "second", "tie"]
LOWEST, HIGHEST = 1, 10
_SIDES: dict[str, Winner] = {"a": "first", "1": "first", "b": "second", "2": "second"}


class Verdict(Struct, frozen=True):
    first_score: float | None
    second_score: float | None
    winner: Winner


def read_verdict(reply: Reply, asked: Asked = None) -> Verdict | Failure:
    text = plain_lines(reply)
    if isinstance(text, Failure):
        return text
    scores = read_mark(reply, text, marks.SCORES, _scores, asked)
    named = read_mark(reply, text, marks.WINNER, _winner, None)
    if isinstance(scores, Failure):
        if scores.reason != "no score":
            return scores
        return named if isinstance(named, Failure) else Verdict(None, None, named)
    if not all(LOWEST <= score <= HIGHEST for score in scores):
        return failure("score off the scale", reply)
    first, second = scores
    winner: Winner = "tie" if first == second else "first" if first > second else "second"
    # Equal scores beside a slight preference are no contradiction; opposite winners are.
    if {winner, named} == {"first", "second"} or _ends_otherwise(text, scores):
        return failure("conflicting verdicts", reply)
    return Verdict(first, second, winner)


def _scores(match: re.Match[str]) -> tuple[float, ...]:
    is_reversed = _SIDES[match.groupdict().get("who", "1").lower()] == "second"
    return read_numbers(match, "ba" if is_reversed else "ab", HIGHEST)


def _ends_otherwise(text: str, scores: tuple[float, ...]) -> bool:
    """The last line gives an assistant another score."""
    given = {
        int(match["who"]): read_numbers(match, "a", HIGHEST)[0] for match in marks.LAST_SCORE.finditer(text)
    }
    return any(score != scores[who - 1] for who, score in given.items())


def _winner(match: re.Match[str]) -> Winner:
    mark = match["winner"].lower()
    return "tie" if "=" in mark else _SIDES.get(mark[-1 if "<" in mark else 0], "tie")
