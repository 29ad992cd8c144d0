"""The probabilities of a rating's labels, among the tokens that a server lists for a reply."""

import re

from msgspec import Struct

from generation.engines import failures
from generation.replies.thinking import answer_start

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
    first = next((token for token in tokens if token.token.strip()), None)
    if first is None or not first.top_logprobs or not answer.startswith(first.token.strip()):
        return None
    totals = dict.fromkeys(labels, 0.0)
    for option in first.top_logprobs:
        if option.token.strip() in totals:
            totals[option.token.strip()] += failures.probability(option.logprob)
    return tuple(totals.values())


def _tokens_of(answer: str, tokens: list[Token], thinking: str | None) -> list[Token]:
    """Counted from the end, as some servers list the thinking's tokens first and some leave them out."""
    if thinking and thinking.strip() != answer and _spelled(tokens) == thinking.strip():
        return []
    end = len(tokens)
    while end and _END_MARK.fullmatch(tokens[end - 1].token):
        end -= 1
    for start in reversed(range(end)):
        if len(spelled := _spelled(tokens[start:end])) >= len(answer):
            return tokens[start:end] if spelled == answer else []
    return []


def _spelled(tokens: list[Token]) -> str:
    return "".join(token.token for token in tokens).strip()
