"""Which of a reply's marks is its verdict: the one at the place that the prompt asked for."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from generation.calls import Failure, Reply
from generation.replies.text import failure

Asked = Literal["start", "end"] | None  # None where the prompt is not known
Value = TypeVar("Value")

_HEADING = re.compile(r".*:|[^\W\d]+(?: [^\W\d]+){0,2}")
_OF_THE_VERDICT = re.compile(
    r"\b(?:scor|rating|grad|verdict|decision|evaluat|assess|judg|final|overall|total|conclu|summar|therefore|result|"
    r"here (?:is|are)|my |I arrive|based on|so:)",
    re.IGNORECASE,
)


def read_mark(
    reply: Reply,
    text: str,
    marks: Sequence[re.Pattern[str]],
    value: Callable[[re.Match[str]], Value],
    asked: Asked,
) -> Value | Failure:
    """`text` is the reply's `plain_lines`."""
    found = [match for mark in marks for match in mark.finditer(text)]
    if reply.finish_reason == "length" and not (asked == "start" and any(m.start() == 0 for m in found)):
        return failure("cut off", reply)
    values = set(map(value, _deciding(text, found, asked)))
    if len(values) == 1:
        return values.pop()
    return failure("conflicting verdicts" if values else "no score", reply)


def read_numbers(match: re.Match[str], groups: str, high: int) -> tuple[float, ...]:
    """The scores in a mark. One that is out of another number than `high` is infinite, so on no scale."""

    def number(text: str) -> float:
        return float(text.replace(",", "."))

    return tuple(
        number(match[group]) if number(match[f"{group}_of"] or str(high)) == high else float("inf")
        for group in groups
    )


def _deciding(text: str, found: list[re.Match[str]], asked: Asked) -> list[re.Match[str]]:
    """The marks that must agree. Under "Accuracy" or "It ends with:", one is not the verdict."""
    verdicts = [match for match in found if not _heading(match) or _OF_THE_VERDICT.search(_heading(match))]
    if not verdicts:  # a few words with no colon may be the last of the reasons, and no heading
        return [match for match in found if not _heading(match).endswith(":")]
    last_line = text.rfind("\n") + 1
    closing = [match for match in found if match.end() > last_line]
    final = [m for m in verdicts if m.end() > last_line and text.find(". ", m.end()) < 0]
    if final and (asked == "end" or any("final " in f"{_heading(m)} {m[0][:30]}".lower() for m in final)):
        return final
    if any(match.start() == 0 for match in found):
        return verdicts + closing
    if final and not asked:  # a harness's final mark outranks other kinds of mark
        return [match for match in verdicts if match.re is final[-1].re]
    return verdicts


def _heading(match: re.Match[str]) -> str:
    above = match.string[max(0, match.start() - 200) : match.start()]
    line = above[:-1].rpartition("\n")[2]
    return line if above.endswith("\n") and _HEADING.fullmatch(line) else ""
