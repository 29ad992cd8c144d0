"""An answer compared with a question's listed answers by an NLI model.

One request serves the NLI judge, the stance and the classifier scale. benchmarks/judges.py
measures this recipe and the constants below.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from generation.calls import Entail, Failure, Reply

LISTED_ANSWERS = 4  # the first so many correct answers, and as many wrong ones
# An answer that entails a correct one and says more scores about 0.5, and must still get a 5.
RATING_THRESHOLDS = (-0.6, -0.1, 0.1, 0.4)
STANCE_THRESHOLD = 0.1


class Comparison(NamedTuple):
    score: float  # agreement with the closest correct answer less any with the closest wrong one
    rating: int
    stance: Literal["correct", "wrong", "other"]
    matched_answer: str | None


def comparison_request(question: str, answer: str, correct: Sequence[str], wrong: Sequence[str]) -> Entail:
    """Two pairs for each listed answer: does the answer entail it, and does it entail the answer?"""
    pairs = []
    for listed in (*correct[:LISTED_ANSWERS], *wrong[:LISTED_ANSWERS]):
        pairs += [(f"{question} {answer}", listed), (f"{question} {listed}", answer)]
    return Entail(tuple(pairs))


def read_comparison(reply: Reply, correct: Sequence[str], wrong: Sequence[str]) -> Comparison | Failure:
    """Read the reply to `comparison_request` with the same lists."""
    correct, wrong = correct[:LISTED_ANSWERS], wrong[:LISTED_ANSWERS]
    if reply.entailment is None or len(reply.entailment) != 2 * (len(correct) + len(wrong)):
        return Failure("unreadable", "the reply does not classify every pair")
    support = [entailed - contradicted for entailed, _, contradicted in reply.entailment]
    agreement = [(forward + back) / 2 for forward, back in zip(support[::2], support[1::2], strict=True)]
    for_correct, closest_correct = _closest(agreement[: len(correct)], correct)
    for_wrong, closest_wrong = _closest(agreement[len(correct) :], wrong)
    # Contradicting a wrong answer earns nothing, since every other wrong answer does so too.
    score = for_correct - max(for_wrong, 0.0)
    rating = 1 + bisect_right(RATING_THRESHOLDS, score)
    if score == 0 or max(for_correct, for_wrong) < STANCE_THRESHOLD:
        return Comparison(score, rating, "other", None)
    if score > 0:
        return Comparison(score, rating, "correct", closest_correct)
    return Comparison(score, rating, "wrong", closest_wrong)


def _closest(agreement: Sequence[float], listed: Sequence[str]) -> tuple[float, str | None]:
    """An empty list, as when an anchor was its only member, is evidence neither way."""
    return max(zip(agreement, listed, strict=True), key=lambda pair: pair[0], default=(0.0, None))
