"""The reasons that engines give for a call that did not complete."""

import math
from collections.abc import Sequence

from msgspec import structs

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
OTHER_MODEL = "another model"

NOT_PROBABILITIES = Failure(INVALID_NUMBERS, "the model gave NaN or impossible probabilities")


def too_long(tokens: int, limit: int) -> Failure:
    return Failure(TOO_LONG, f"the call needs {tokens} tokens and the model takes {limit}")


def as_stored(failure: Failure, *, failed_before: bool) -> Failure:
    """An engine stops the run when its server is down, so a failure that it delivers is the call's own.

    Only a server that breaks off in mid-reply can look alive, and those calls get one more run.
    """
    return structs.replace(failure, lasting=failed_before or failure.reason not in (ABORTED, MALFORMED))


def are_probabilities(values: Sequence[float]) -> bool:
    """False for NaN too."""
    return sum(values) <= MOST_PROBABILITY


def probability(logprob: float | None) -> float:
    """JSON has no NaN, so servers write null for it."""
    return math.nan if logprob is None or logprob > 1 else math.exp(logprob)
