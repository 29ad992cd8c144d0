"""A judge's verdict on a pair of answers: two scores, or only a winner."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from generation.calls import Failure, Reply
from generation.parsing.claims import CHANGE_OF_MIND, Claim, is_hedged, last_word, sentence_before, settle
from generation.parsing.scores import WHO, read_scores, slot_of
from generation.parsing.text import failure, own_words

Winner = Literal["first", "second", "tie"]
LOWEST, HIGHEST = 1, 10

_FLAGS = re.IGNORECASE | re.MULTILINE
_SIDES: tuple[Winner, Winner] = ("first", "second")
_MARKS: dict[str, Winner] = {"A": "first", "B": "second", "C": "tie"}
_MARK = re.compile(r"\[\[([ABC])\]\]")
_ANNOUNCED = r"(?:(?:the )?(?:final )?(?:winner|verdict|better (?:answer|response|output))(?::| is:?) )"
_ALONE = re.compile(rf"(?:\A|^{_ANNOUNCED})(?:{WHO}|(?:it['’]s |it is )?(?:a )?(?:tie|draw))\.?$", _FLAGS)
_BETTER = re.compile(
    rf"\b{WHO} (?:is (?:the )?(?:(?:slightly|clearly|much) )?(?:better|winner)|wins)\b"
    r"(?: (?:one|answer|response|output|choice))?(?: than \w+ \(?[12ab]\b\)?)?"
    r"(?P<outright>(?: overall| for (?:this|the given) instruction)?(?:[.!]|$|,? (?:because|since|as) ))?",
    _FLAGS,
)
_EQUAL = re.compile(
    r"\b(?:both (?:\w+|\w+ \(?[1a]\)? and \w+ \(?[2b]\)?) are equally (?:good|bad)"
    r"|it(?: is|['’]s) a (?:tie|draw))"
    r"(?P<outright>(?: overall| for (?:this|the given) instruction)?(?:[.!]|$))?",
    _FLAGS,
)
# "Therefore, X is better" is a verdict. "In terms of style, X is better" is not.
_CONCLUDING = re.compile(
    r"(?:(?:therefore|thus|hence|so|overall|in conclusion|in summary|(?:final )?(?:verdict|decision|answer)|"
    rf"based on [\w ]{{1,60}}|i (?:think|believe|conclude)(?: that)?|{CHANGE_OF_MIND.pattern})[,:]? )*",
    _FLAGS,
)


class Verdict(Struct, frozen=True):
    first_score: float | None
    second_score: float | None
    winner: Winner


def read_verdict(reply: Reply) -> Verdict | Failure:
    text = own_words(reply)
    if isinstance(text, Failure):
        return text
    claims = list(_winner_claims(text))
    scores = read_scores(text, 2, LOWEST, HIGHEST)
    final_from = last_word(text, [claim.position for claim in claims])
    if isinstance(scores, list):
        first, second = scores
        winner: Winner = "tie" if first == second else "first" if first > second else "second"
        stated = settle([claim for claim in claims if claim.firm], final_from)
        # Equal scores beside a slight preference are no contradiction; opposite winners are.
        if winner != "tie" and stated and stated.isdisjoint({winner, "tie"}):
            return failure("conflicting verdicts", reply)
        return Verdict(first, second, winner)
    if scores != "no score":
        return failure(scores, reply)
    winners = settle(claims, final_from)
    if not winners:
        return failure("no score", reply)
    if len(winners) > 1 or CHANGE_OF_MIND.search(text, max(claim.position for claim in claims)):
        return failure("conflicting verdicts", reply)
    return Verdict(None, None, winners.pop())


def _winner_claims(text: str) -> Iterator[Claim[Winner]]:
    for mark in _MARK.finditer(text):
        yield Claim(mark.start(), _MARKS[mark[1]], not is_hedged(text, *mark.span()))
    for line in _ALONE.finditer(text):
        yield Claim(line.end() - 1, _SIDES[slot_of(line)] if line["who"] else "tie", True)
    for pattern in (_BETTER, _EQUAL):
        for found in pattern.finditer(text):
            concludes = _CONCLUDING.fullmatch(sentence_before(text, found.start()))
            firm = found["outright"] is not None and concludes is not None
            yield Claim(found.start(), _SIDES[slot_of(found)] if pattern is _BETTER else "tie", firm)
