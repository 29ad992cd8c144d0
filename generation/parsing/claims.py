"""From everything that a reply claims to the one thing that it means, if there is one."""

import re
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

_CHANGE_OF_MIND = (
    r"correction(?= ?[:,.!-])|(?:corrected|revised)(?=:)|i meant?|scratch that|my mistake|"
    r"on second thoughts?|(?:on|upon|after) (?:further )?(?:reflection|reconsider\w+)|"
    r"(?:^|(?<=[.!?] ))(?:(?:no|but|oh),? )?(?:wait|actually|sorry|oops)(?=[,:.!]| i\b| no\b)|"
    r"(?:i|me|i'll|i will|i must|i should|need to) (?:revise|correct|change|update|amend|lower|raise) "
    r"(?:my|that|this|it)|(?:revised|corrected|updated|adjusted) (?:scores?|ratings?|verdict)"
)
CHANGE_OF_MIND = re.compile(rf"\b(?:{_CHANGE_OF_MIND})\b", re.IGNORECASE | re.MULTILINE)
_FINAL_WORD = re.compile(
    rf"\b(?:{_CHANGE_OF_MIND}|final (?:scores?|ratings?|verdict|decision|judge?ment)|final(?=:))\b",
    re.IGNORECASE | re.MULTILINE,
)
_HEDGE = re.compile(
    r"\b(?:if|unless|whether|had|not|never|cannot|otherwise|might|could|would have|example|e\.g|format|"
    r"says?|said|claims?|claimed|wrote|writes|states?|stated|asks?|asked|demands?|suggests?|tempted)\b|n['’]t\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?] |\n")
_INFERENCE = re.compile(r", (?:so|and so|therefore|thus|hence) ")  # "It is not right, so I give it a 2."
REACH = 200  # characters of context that can change what a claim means


class Claim(NamedTuple, Generic[Value]):
    position: int
    value: Value
    firm: bool  # one that is not firm can contradict a verdict, but cannot be one


def sentence_before(text: str, position: int) -> str:
    return _SENTENCE_END.split(text[max(0, position - REACH) : position])[-1]


def is_hedged(text: str, start: int, end: int) -> bool:
    """The words at this place are supposed, denied, asked or reported, and not asserted."""
    after = re.match(r"[^.!?\n]*(\??)", text[end : end + REACH])
    assert after is not None
    conditional = re.search(r"\b(?:if|unless)\b", after[0], re.IGNORECASE)
    clause = _INFERENCE.split(sentence_before(text, start))[-1]
    return bool(_HEDGE.search(clause) or conditional or after[1])


def last_word(text: str, positions: Iterable[int]) -> int:
    """Where the last correction or "final verdict" begins that leads straight to a claim; else 0."""
    for position in sorted(positions, reverse=True)[:50]:
        start = max(0, position - REACH)
        for cue in reversed(list(_FINAL_WORD.finditer(text, start, position + 1))):
            if text.count("\n", cue.end(), position) <= 1:
                return cue.start()
    return 0


def settle(claims: Iterable[Claim[Value]], final_from: int) -> set[Value]:
    """The values still standing: none, the verdict, or several that contradict each other."""
    claims = list(claims)
    standing = [claim for claim in claims if claim.position >= final_from] or claims
    values = {claim.value for claim in standing}
    return values if len(values) > 1 or any(claim.firm for claim in standing) else set()
