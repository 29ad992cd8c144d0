"""A stored failure, which the first release wrote without `lasting` and with less care for keys."""

import re

import msgspec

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
    # The server's words may hold an encoded key, and one that has been replaced since cannot be looked for.
    status = _STATUS.match(stored.detail)
    return Failure(stored.reason, status[0] if status else "", failed_before or stored.reason in _OF_THE_CALL)
