"""A rating or a stance: one label out of a few numbered ones."""

import math
import re
from collections.abc import Sequence

from msgspec import Struct, structs

from generation.calls import MOST_PROBABILITY, Failure, Reply
from generation.parsing.scores import read_scores
from generation.parsing.text import failure, own_words

MIN_MASS = 0.5
# A digit that stands apart from what follows: no part of a range, a sentence or a list of several lines.
_DIGIT_APART = re.compile(
    r"[0-9](?:\s*\n|[,;。](?!\s?[0-9])|: |\s?[-–—](?!\s?[0-9])|[.)] (?!(?s:.*)\s2[.)]))"
)


class Label(Struct, frozen=True):
    index: int
    probabilities: tuple[float, ...] | None = None  # renormalised over the labels
    mass: float | None = None  # what they added up to before


def read_label(reply: Reply, labels: Sequence[str]) -> Label | Failure:
    """The likeliest label where the engine gave probabilities, otherwise the one that the text states."""
    if reply.probabilities is None or reply.finish_reason == "refusal":
        return _stated(reply, labels)
    label = _likeliest(reply.probabilities, len(labels))
    if isinstance(label, Failure) or not reply.text:
        return label
    return _false_start(reply, labels, label) or label


def _false_start(reply: Reply, labels: Sequence[str], likeliest: Label) -> Failure | None:
    """Probabilities are the first token's, which may have begun a list, a 10 or a rating later withdrawn."""
    text = (reply.text or "").strip()
    if text in labels:
        return None
    stated = _stated(structs.replace(reply, finish_reason="stop"), labels)
    if isinstance(stated, Label):
        agrees = stated.index == likeliest.index or text.startswith(labels[stated.index])
        return None if agrees else failure("conflicting verdicts", reply)
    return None if stated.reason == "no score" and _DIGIT_APART.match(text) else stated


def _stated(reply: Reply, labels: Sequence[str]) -> Label | Failure:
    text = own_words(reply)
    if isinstance(text, Failure):
        return text
    values = [int(label) for label in labels]
    scores = read_scores(text, 1, min(values), max(values))
    if isinstance(scores, str):
        return failure(scores, reply)
    if scores[0] not in values:
        return failure("score off the scale", reply)
    return Label(values.index(int(scores[0])))


def _likeliest(probabilities: tuple[float, ...], count: int) -> Label | Failure:
    valid = len(probabilities) == count and all(0 <= value <= MOST_PROBABILITY for value in probabilities)
    if not valid or (mass := math.fsum(probabilities)) > MOST_PROBABILITY:
        return Failure("invalid probabilities", str(probabilities))
    if mass < MIN_MASS:
        return Failure("low label mass", f"{mass:.3f} of the probability is on the labels")
    renormalised = tuple(value / mass for value in probabilities)
    return Label(probabilities.index(max(probabilities)), renormalised, min(mass, 1.0))
