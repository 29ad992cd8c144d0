"""The reasons that engines give for a call that did not complete."""

import math
from collections.abc import Sequence

from generation.calls import MOST_PROBABILITY, Failure

TOO_LONG = "prompt too long"
ABORTED = "aborted"
MALFORMED = "malformed reply"
INVALID_NUMBERS = "invalid probabilities"
REJECTED = "rejected"
RATE_LIMITED = "rate limited"
SERVER_ERROR = "server error"
CONNECTION = "connection lost"
TIMEOUT = "timeout"

NOT_PROBABILITIES = Failure(INVALID_NUMBERS, "the model gave NaN or impossible probabilities")


def too_long(tokens: int, limit: int) -> Failure:
    return Failure(TOO_LONG, f"the call needs {tokens} tokens and the model takes {limit}")


def are_probabilities(values: Sequence[float]) -> bool:
    """False for NaN too."""
    return sum(values) <= MOST_PROBABILITY


def probability(logprob: float | None) -> float:
    """JSON has no NaN, so servers write null for it."""
    return math.nan if logprob is None or logprob > 1 else math.exp(logprob)
