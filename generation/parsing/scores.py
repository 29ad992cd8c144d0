"""The scores that a reply states: one for a rating, two for a pair of answers.

A number counts only where the words around it make it a score. Anything else is a year, a step
of a sum or the answer under review.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from generation.parsing.claims import CHANGE_OF_MIND, REACH, Claim, is_hedged, last_word, settle


class Score(NamedTuple):
    value: float
    out_of: float


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


def _score(name: str = "a") -> str:
    number = r"[0-9]{1,4}+(?:[.,][0-9]{1,4}+)?+"
    return rf"[\[<(]{{0,2}}(?P<{name}>-?{number})[\]>]{{0,2}}(?: ?(?:/|out of) ?(?P<{name}_of>{number}))?+[\]>)]{{0,2}}+"


WHO = r"(?:assistant|answer|response|output|model) ?\(?(?P<who>[12ab])\b\)?"
_NOUN = r"(?:score|rating|grade)"
# What may follow a score: not a unit, an operator, a second number or a question mark.
_END = (
    r"(?: points?| stars?)?(?= ?$|[.!](?: |$)|[,;|](?! ?(?:[0-9]|or\b|maybe|perhaps))| ?[-–—:] ?(?!or\b)[a-z]{2}| \([a-z]{2}| \|"
    r"| (?:and|while|whereas|because|since|as|due|overall|instead|assistant)\b(?! ?(?:[3-9]|a half))| for (?:its|this|the answer|being))"
)
_IS = r"(?: ?\([^()\n]{1,20}\))?(?: ?[:=|]| [-–—](?= )| is:?| would be| should be| of)"
_START = r"(?:^|(?<=[.!,;:|] )|(?<=^\|))(?:[0-9][.)] )?"
_GETS = r"(?:gets|receives|deserves|earns|scores|is rated|is given|should get|should receive|should be)"
_A_SCORE_OF = rf"(?:an? (?:(?:overall|final) )?(?:{_NOUN} of )?)?"

# Lines in the form that a prompt asks for.
_NAMED_FIELD = _pattern(
    rf"(?:{_START}|(?<=[0-9] )|(?<= and ))(?:(?:the |my )?(?:(?:overall|final|revised|corrected) )?{_NOUN} (?:of|for) (?:the )?)?"
    rf"{WHO}(?:['’]s)?(?: (?:(?:overall|final) )?{_NOUN})?(?: ?[:=|]| [-–—](?= ))(?: {_NOUN}:?)?"
    rf"(?: ?|\n(?=[0-9.]+ ?/ ?10$)){_score()}{_END}"
)
_NAMED_PROSE = [
    _pattern(rf"\b(?:{source}){_END}")
    for source in (
        rf"{_NOUN} (?:of|for) (?:the )?{WHO}{_IS} {_score()}",
        rf"{WHO}['’]s (?:(?:overall|final) )?{_NOUN}{_IS} {_score()}",
        rf"(?:give|giving|rate|score|award|assign) {WHO}(?:['’]s (?:answer|response))? {_A_SCORE_OF}{_score()}",
        rf"and {WHO} an? (?:{_NOUN} of )?{_score()}",
        rf"{WHO} {_GETS} (?=an? |[0-9.]+(?:/| out of)){_A_SCORE_OF}{_score()}",
    )
]
_UNNAMED_FIELD = _pattern(
    rf"{_START}(?:(?:the|my) )?(?:(?:overall|final|revised|corrected|updated) )?{_NOUN}{_IS}"
    rf"(?: ?| an? |\n(?=[0-9./]+$)){_score()}{_END}"
)
_UNNAMED_PROSE = _pattern(
    rf"\b(?:(?:give|rate|score|award|assign) (?:it|this|(?:this|the) (?:answer|response))(?: as)?|"
    rf"(?:it|this|answer|response) {_GETS}(?= an? |[0-9. ]+(?:/|out of))) {_A_SCORE_OF}{_score()}{_END}"
)
_HEADING = _pattern(rf"^(?:[0-9][.)] )?{WHO}(?:['’]s \w+)?(?::|$)")
_BRACKETED = _pattern(rf"(?=\[\[[0-9.]+\]\]){_score()}")
_BARE_ONE = _pattern(rf"^{_score()}(?:[.!]?$|(?P<more>[.:)] | [-–—] | \(|(?<=\)) )(?=[a-z]{{2}}|[ai] ))")
_TWO = rf"{_score('a')}(?:,? |,? and | ?; ?){_score('b')}"
_BARE_TWO = _pattern(rf"^{_TWO}\.?$")
_ANNOUNCED_TWO = _pattern(
    rf"(?:\b(?:scores|ratings|output tuple)(?::| are:?| is)|^output:)[ \n]{_TWO}(?:{_END}| for assistant 1 and)"
)
_CORRECTED = rf"(?:{CHANGE_OF_MIND.pattern}|\bfinal(?: answer| verdict)?)[:,.]?(?: make (?:it|that)| to)?[ \n](?:an? )?"
_CORRECTED_ONE = _pattern(rf"{_CORRECTED}{_score()}{_END}")
_CORRECTED_TWO = _pattern(rf"{_CORRECTED}{_TWO}{_END}")
_LOOSE_NUMBER = _pattern(r"(?<!assistant )(?<![\w.])[0-9]")


def read_scores(text: str, count: int, low: int, high: int) -> list[float] | str:
    """The `count` scores that the text settles on, or the reason why there are none."""
    slots: list[list[Claim[Score]]] = [[] for _ in range(count)]
    for slot, found, group, firm in _one(text) if count == 1 else _two(text):
        score = Score(_number(found[group]), _number(found[f"{group}_of"] or str(high)))
        slots[slot].append(Claim(found.start(group), score, firm))
    positions = [claim.position for claims in slots for claim in claims]
    final_from = last_word(text, positions)
    standing = [settle(claims, final_from) for claims in slots]
    if not any(standing):
        return "no score"
    if any(len(scores) > 1 for scores in standing) or _unread_correction(text, max(positions)):
        return "conflicting verdicts"
    if not all(standing):
        return "one score missing"
    scores = [scores.pop() for scores in standing]
    if any(score.out_of != high or not low <= score.value <= high for score in scores):
        return "score off the scale"
    return [score.value for score in scores]


Found = Iterator[
    tuple[int, re.Match[str], str, bool]
]  # the slot, the match, its group, and whether it is firm


def _one(text: str) -> Found:
    for pattern in (_UNNAMED_FIELD, _UNNAMED_PROSE, _BRACKETED, _CORRECTED_ONE):
        for found in pattern.finditer(text):
            yield 0, found, "a", _asserted(found)
    lines = list(_BARE_ONE.finditer(text))
    is_list = len(re.findall(r"(?:^|\s)\(?[0-9][.):] ", text)) > 1
    for found in lines:
        if not (found["more"] and is_list):
            yield 0, found, "a", found.start() == 0 or (not found["more"] and _closes_reply(found))


def _two(text: str) -> Found:
    for pattern in (_NAMED_FIELD, *_NAMED_PROSE):
        for found in pattern.finditer(text):
            yield slot_of(found), found, "a", _asserted(found)
    headings = list(_HEADING.finditer(text))
    starts = [heading.start() for heading in headings]
    for pattern in (_UNNAMED_FIELD, _UNNAMED_PROSE):
        for found in pattern.finditer(text):
            if above := bisect(starts, found.start()):
                yield slot_of(headings[above - 1]), found, "a", _asserted(found)
    for pattern in (_BARE_TWO, _ANNOUNCED_TWO, _CORRECTED_TWO):
        for found in pattern.finditer(text):
            firm = found.start() == 0 or _closes_reply(found) if pattern is _BARE_TWO else _asserted(found)
            yield 0, found, "a", firm
            yield 1, found, "b", firm


def slot_of(found: re.Match[str]) -> int:
    return 0 if found["who"].lower() in "1a" else 1


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _asserted(found: re.Match[str]) -> bool:
    return not is_hedged(found.string, found.start(), found.end())


def _closes_reply(line: re.Match[str]) -> bool:
    """The last line, after a finished sentence and so not the result of a sum."""
    return line.end() == len(line.string) and line.string[line.start() - 2] in ".!"


def _unread_correction(text: str, last_claim: int) -> bool:
    """After its last score the judge changes its mind, to a number in words that we cannot read."""
    return any(
        _LOOSE_NUMBER.search(text, cue.end(), cue.end() + REACH)
        for cue in CHANGE_OF_MIND.finditer(text, last_claim)
    )
