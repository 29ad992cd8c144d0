"""A stored failure, which the first release wrote without `lasting` and with less care for keys."""

import re

import msgspec
from msgspec import structs

from generation.calls import Failure
from generation.engines import failures

_OF_THE_CALL = (failures.TOO_LONG, failures.REJECTED, failures.INVALID_NUMBERS)
_STATUS = re.compile(r"HTTP \d{3}")


class _Stored(msgspec.Struct):
    reason: str
    detail: str = ""
    lasting: bool | None = None


def read_failure(outcome: str, failed_before: bool) -> Failure:
    stored = msgspec.json.decode(outcome, type=_Stored)
    if stored.lasting is not None:
        return Failure(stored.reason, stored.detail, stored.lasting)
    return without_its_words(
        Failure(stored.reason, stored.detail, failed_before or stored.reason in _OF_THE_CALL)
    )


def without_its_words(failure: Failure) -> Failure:
    """A server's words may hold any path, or a key that is encoded or has since been replaced."""
    status = _STATUS.match(failure.detail)
    return structs.replace(failure, detail=status[0] if status else "")
