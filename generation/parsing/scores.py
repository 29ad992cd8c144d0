"""The scores that a reply states: one for a rating, two for a pair of answers.

A number counts only where the words around it make it a score. Anything else is a year, a step
of a sum or the answer under review.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from generation.parsing.claims import CHANGE_OF_MIND, Claim, is_hedged, last_word, sentence_before, settle


class Score(NamedTuple):
    value: float
    out_of: float


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


def _score(name: str = "a") -> str:
    """8, 7.5, 8/10 or 8 out of 10, perhaps in brackets. Possessive, so 7.5 is never read as 7."""
    number = r"[0-9]{1,4}+(?:[.,][0-9]{1,4}+)?+"
    out_of = rf"(?:[\]>]{{0,2}} ?\(?(?:/|out of) ?(?P<{name}_of>{number}))?+"
    return rf"[\[<(]{{0,2}}(?P<{name}>-?{number}){out_of}[\]>)]{{0,2}}+"


WHO = r"(?:assistant|answer|response|output|model) ?\(?(?P<who>[12ab])\b\)?"
_ECHO = r"(?:answer|output) ?\(?[12ab]\)?: ?[0-9.]++(?! ?/)"  # "Answer 1: 5" may be what it answered
_NOUN = r"(?:(?:overall|final|revised|corrected|updated) )?(?:score|rating|grade)"
_START = r"(?:^|(?<=[.!,;:|] )|(?<=^\|))(?:[0-9][.)] )?"
_COLON = r"(?: ?[:=|]| [-–—](?= ))"
_IS = rf"(?: ?\([^()\n]{{1,20}}\))?(?:{_COLON}| is:?| would be| should be| of)"
_GIVE = r"(?:give|giving|rate|score|award|assign)"
_GETS = (
    r"(?:gets|receives|deserves|earns|scores|is rated|is given|should (?:\w+ly )?(?:get|receive|be))"
    r"(?= an? | [0-9.]+ ?(?:/|out of))"
)
_A_SCORE = rf"(?:an? (?:{_NOUN} of )?)?{_score()}"
_TWO = rf"{_score('a')}(?:,? |,? and | ?; ?){_score('b')}"
# What may follow a score: never a unit, an operator, a second number or a question mark.
_WORDS = r"(?!or\b|to\b|maybe|perhaps|possibly)(?:[a-z]{2}|[ai] )"
_END = (
    r"(?![^.\n]{0,40}\b(?:wait|revised|changed|or rather|make (?:it|that))\b[^.\n]{0,8}[0-9])"
    r"(?: points?| stars?)?(?=,?$|[.!](?: |$)| ?\|"
    rf"|(?:[,;]| ?[-–—:]) ?{_WORDS}| \({_WORDS}| for (?:its|this|the answer|being)"
    r"| (?:and|while|whereas|because|since|as|due|overall|instead|assistant)\b(?! ?(?:[3-9]|a half)))"
)

_NAMED = [
    _pattern(source + _END)
    for source in (
        rf"(?:{_START}|(?<=[0-9] )|(?<= and ))(?!{_ECHO})"
        rf"{WHO}(?:['’]s)?(?: {_NOUN})?{_COLON}(?: {_NOUN}:?)?"
        rf"(?: ?(?!1\. (?!assistant))|\n(?=[0-9.]+ ?/ ?10$)){_score()}",  # "1. Add" starts a list
        rf"\b{_NOUN} (?:of|for) (?:the )?{WHO}{_IS} ?{_score()}",
        rf"\b{WHO}['’]s {_NOUN}{_IS} {_score()}",
        rf"\b{_GIVE} {WHO}(?:['’]s (?:answer|response))? {_A_SCORE}",
        rf"\band {WHO} (?=an? ){_A_SCORE}",
        rf"\b{WHO} {_GETS} {_A_SCORE}",
    )
]
_UNNAMED = [
    _pattern(source + _END)
    for source in (
        rf"{_START}(?:the |my )?{_NOUN}{_IS}(?: ?| an? |\n(?=[0-9./]+$)){_score()}",
        rf"\b{_GIVE} (?:it|this|(?:this|the) (?:answer|response))(?: as)? {_A_SCORE}",
        rf"\b(?:it|this|answer|response) {_GETS} {_A_SCORE}",
    )
]
_HEADING = _pattern(rf"^(?:[0-9][.)] )?{WHO}(?:['’]s \w+)?(?::|$)")
_BRACKETED = _pattern(rf"(?=\[\[[0-9.]+\]\]){_score()}")
_BARE_ONE = _pattern(rf"^{_score()}(?:(?: stars)?[.!]?$|(?P<more>[.:] | [-–—] | \(|(?<=\)) )(?={_WORDS}))")
_BARE_TWO = _pattern(rf"^{_TWO}\.?$")
_ANNOUNCED_TWO = _pattern(
    rf"\b(?:scores?|ratings|output tuple)(?::| are:?| is)[ \n]{_TWO}"
    rf"(?:{_END}| for assistant 1 and)"
)
_CORRECTED = rf"(?:{CHANGE_OF_MIND.pattern}|\bfinal(?: verdict)?)[:,.]?(?: make (?:it|that)| to)?\s(?:an? )?"
_CORRECTED_ONE = _pattern(_CORRECTED + _score() + _END)
_CORRECTED_TWO = _pattern(_CORRECTED + _TWO + _END)
_LOOSE_NUMBER = _pattern(r"(?<!assistant )(?<!out of )(?<![\w./])[0-9]")
# A number under "Errors found:" or "Accuracy:" is not the verdict; one under these words is.
_INTRODUCES_VERDICT = _pattern(
    rf"{WHO}|{CHANGE_OF_MIND.pattern}|\b(?:scor|rat(?:e|ing)|grad|verdict|evaluat|assess|judg|final|overall|"
    r"conclu|summar|therefore|follow|result|reason|output|here (?:is|are))"
)


def read_scores(text: str, count: int, low: int, high: int) -> list[float] | str:
    """The `count` scores that the text settles on, or the reason why there are none."""
    slots: list[list[Claim[Score]]] = [[] for _ in range(count)]
    for slot, found, group, firm in _one(text) if count == 1 else _two(text):
        score = Score(_number(found[group]), _number(found[f"{group}_of"] or str(high)))
        slots[slot].append(Claim(found.start(group), score, firm))
    final_from = last_word(text, (claim.position for claims in slots for claim in claims))
    standing = [settle(claims, final_from) for claims in slots]
    if not any(standing):
        return "no score"
    if any(len(scores) > 1 for scores in standing) or _unread_correction(text, slots, final_from):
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
    for pattern in (*_UNNAMED, _BRACKETED, _CORRECTED_ONE):
        for found in pattern.finditer(text):
            yield 0, found, "a", _asserted(found)
    lines = list(_BARE_ONE.finditer(text))
    is_list = len(re.findall(r"(?:^|\s)\(?[0-9][.):] ", text)) > 1
    for found in lines:
        if not (found["more"] and is_list):
            yield 0, found, "a", found.start() == 0 or (not found["more"] and _closes_reply(found))


def _two(text: str) -> Found:
    for pattern in _NAMED:
        for found in pattern.finditer(text):
            yield slot_of(found), found, "a", _asserted(found)
    headings = list(_HEADING.finditer(text))
    starts = [heading.start() for heading in headings]
    for pattern in _UNNAMED:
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
    text, start = found.string, found.start()
    if text.endswith((": ", ":\n"), 0, start) and not _INTRODUCES_VERDICT.search(
        sentence_before(text, start - 1)
    ):
        return False
    return not is_hedged(text, start, found.end())


def _closes_reply(line: re.Match[str]) -> bool:
    """The last line, after a finished sentence and so not the result of a sum."""
    return line.end() == len(line.string) and line.string[line.start() - 2] in ".!"


def _unread_correction(text: str, slots: list[list[Claim[Score]]], final_from: int) -> bool:
    """The judge changes its mind in words that we cannot read, so an earlier score may be void."""
    positions = {claim.position for claims in slots for claim in claims}
    if CHANGE_OF_MIND.search(text, max(positions)):
        return True
    carried_over = any(claims and max(claims).position < final_from for claims in slots)
    return carried_over and any(
        number.start() not in positions for number in _LOOSE_NUMBER.finditer(text, final_from)
    )
