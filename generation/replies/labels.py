"""A rating or a stance: one label out of a few numbered ones."""

import math
from collections.abc import Sequence

from msgspec import Struct

from generation.calls import MOST_PROBABILITY, Failure, Reply
from generation.replies import marks
from generation.replies.places import Asked, read_mark, read_numbers
from generation.replies.text import failure, plain_lines, read_answer
from generation.replies.thinking import answer_start

MIN_MASS = 0.5
_UNSEEN_TOKENS = 3  # an end token and white space that the server strips


class Label(Struct, frozen=True):
    index: int
    probabilities: tuple[float, ...] | None = None  # renormalised over the labels
    mass: float | None = None  # what they added up to before


def read_label(reply: Reply, labels: Sequence[str]) -> Label | Failure:
    """The likeliest label where the probabilities are those of the rating, else the one in the text."""
    if reply.probabilities is None or reply.finish_reason == "refusal" or _taken_in_thinking(reply):
        return _stated(reply, labels)
    likeliest = _likeliest(reply.probabilities, len(labels))
    if not reply.text or (reply.text.strip() in labels and reply.finish_reason == "length"):
        return likeliest
    stated = _stated(reply, labels)
    if isinstance(stated, Failure):  # the digit began a list, a range or a 10
        return likeliest if isinstance(likeliest, Failure) else stated
    if isinstance(likeliest, Failure):
        began_with_it = str(read_answer(reply)).startswith(labels[stated.index])
        return likeliest if began_with_it or likeliest.reason != "low label mass" else stated
    # Ratings are greedy and a label has two spellings, so the one written is at least half as likely as any.
    is_theirs = 2 * reply.probabilities[stated.index] >= reply.probabilities[likeliest.index]
    return likeliest if is_theirs else stated


def _taken_in_thinking(reply: Reply) -> bool:
    """Probabilities are the first token's unless the reply says otherwise. Thinking that a server keeps
    apart shows as more tokens than the text has bytes."""
    if reply.after_thinking or reply.text is None:
        return False
    return (
        answer_start(reply.text) != 0 or reply.completion_tokens > len(reply.text.encode()) + _UNSEEN_TOKENS
    )


def _stated(reply: Reply, labels: Sequence[str]) -> Label | Failure:
    if reply.finish_reason == "stop" and reply.text in labels:  # most replies, and far quicker than a search
        return Label(labels.index(reply.text))
    text = plain_lines(reply)
    if isinstance(text, Failure):
        return text
    values = [float(label) for label in labels]
    high = int(max(values))
    asked: Asked = "start" if reply.finish_reason == "length" else None  # a template may ask for either end
    score = read_mark(reply, text, marks.RATING, lambda match: read_numbers(match, "a", high)[0], asked)
    if isinstance(score, Failure):
        return score
    if _last_number(reply, text, high) in set(values) - {score}:
        return failure("conflicting verdicts", reply)
    return Label(values.index(score)) if score in values else failure("score off the scale", reply)


def _last_number(reply: Reply, text: str, high: int) -> float | None:
    """In JSON the order of the fields means nothing."""
    last = marks.LAST_RATING.search(text)
    is_json = (reply.text or "").rstrip("` \n").endswith("}")
    return read_numbers(last, "a", high)[0] if last and not is_json else None


def _likeliest(probabilities: tuple[float, ...], count: int) -> Label | Failure:
    valid = len(probabilities) == count and min(probabilities) >= 0 and max(probabilities) <= MOST_PROBABILITY
    if not (valid and (mass := math.fsum(probabilities)) <= MOST_PROBABILITY):  # nor is a sum that is NaN
        return Failure("invalid probabilities", str(probabilities))
    if mass < MIN_MASS:
        return Failure("low label mass", f"{mass:.3f} of the probability is on the labels")
    renormalised = tuple([value / mass for value in probabilities])
    return Label(probabilities.index(max(probabilities)), renormalised, min(mass, 1.0))
