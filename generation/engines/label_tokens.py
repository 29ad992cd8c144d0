"""The probabilities of a rating's labels, among the tokens that a server lists for a reply."""

import re
from collections import defaultdict
from itertools import permutations

from msgspec import Struct

from generation.engines import failures
from generation.replies.thinking import answer_start

_NEGLIGIBLE = 0.001  # moves an expected rating by less than 0.01
_END_MARK = re.compile(r"\s*(<[^<>]+>)?\s*")


class Token(Struct):
    token: str
    logprob: float | None = None
    top_logprobs: list["Token"] | None = None


def label_probabilities(
    labels: tuple[str, ...], tokens: list[Token], text: str, thinking: str | None, thought: bool
) -> tuple[float, ...] | None:
    """At the answer's first token that is not white space, if it is known. "4" and " 4" are one label."""
    start = answer_start(text)
    if start is None or not (answer := text[start:].strip()):
        return None
    if aligned := _tokens_of(answer, tokens, thinking):
        tokens = aligned
    elif thought or len(tokens) > len(text.encode()) + 1:  # then they hold more than the answer
        return None
    at = next((place for place, token in enumerate(tokens) if token.token.strip()), None)
    if at is None or not tokens[at].top_logprobs or not answer.startswith(tokens[at].token.strip()):
        return None
    options = _options(tokens[at])
    totals = {label: options.get(label, 0.0) for label in labels}
    for short, long in permutations(labels, 2):
        # Unless 10 is listed as a token, it may be written as 1 and 0, and then the share of 1 includes it.
        if long.startswith(short) and long not in options:
            following = tokens[at + 1 : at + 2] if tokens[at].token.strip() == short else []
            if following and following[0].top_logprobs:
                share = _options(following[0]).get(long.removeprefix(short), 0.0)
                totals[long], totals[short] = totals[short] * share, totals[short] * max(0.0, 1 - share)
            elif totals[short] < _NEGLIGIBLE:
                totals[short] = 0.0
            else:
                return None
    return tuple(totals.values())


def _options(token: Token) -> dict[str, float]:
    options: dict[str, float] = defaultdict(float)
    for option in token.top_logprobs or ():
        options[option.token.strip()] += failures.probability(option.logprob)
    return options


def _tokens_of(answer: str, tokens: list[Token], thinking: str | None) -> list[Token]:
    """From the answer's first on. Counted from the end, as some servers list the thinking's tokens too."""
    if thinking and thinking.strip() != answer and _spelled(tokens) == thinking.strip():
        return []
    end = len(tokens)
    while end and _END_MARK.fullmatch(tokens[end - 1].token):
        end -= 1
    for start in reversed(range(end)):
        if len(spelled := _spelled(tokens[start:end])) >= len(answer):
            return tokens[start:] if spelled == answer else []
    return []


def _spelled(tokens: list[Token]) -> str:
    return "".join(token.token for token in tokens).strip()
