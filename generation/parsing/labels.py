"""A rating or a stance: one label out of a few numbered ones."""

import math
from collections.abc import Sequence

from msgspec import Struct

from generation.calls import Failure, Reply
from generation.parsing.scores import read_scores
from generation.parsing.text import failure, own_words

MIN_MASS = 0.5
ROUNDING = 0.02  # half-precision probabilities can add up to a little more than 1


class Label(Struct, frozen=True):
    index: int
    probabilities: tuple[float, ...] | None = None  # renormalised over the labels
    mass: float | None = None  # what they added up to before


def read_label(reply: Reply, labels: Sequence[str]) -> Label | Failure:
    """The likeliest label where the engine gave probabilities, otherwise the one that the text states."""
    if reply.probabilities is not None and reply.finish_reason != "refusal":
        return _likeliest(reply.probabilities, len(labels))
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
    valid = len(probabilities) == count and all(0 <= value <= 1 + ROUNDING for value in probabilities)
    if not valid or (mass := math.fsum(probabilities)) > 1 + ROUNDING:
        return Failure("invalid probabilities", str(probabilities))
    if mass < MIN_MASS:
        return Failure("low label mass", f"{mass:.3f} of the probability is on the labels")
    renormalised = tuple(value / mass for value in probabilities)
    return Label(probabilities.index(max(probabilities)), renormalised, min(mass, 1.0))
