"""One pace for all the calls to a server, learnt from its refusals, since no limit is known beforehand."""

import asyncio
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

PATIENCE = 300.0  # seconds of nothing but refusals; a limit by the minute lifts well before
_FIRST_GAP, _LONGEST_GAP, _LONGEST_PAUSE = 0.01, 30.0, 10.0  # seconds
_RECOVERY = 0.95  # what each accepted call leaves of the gap


def asked_wait(headers: Mapping[str, str]) -> float:
    """The seconds that a server asks for, or 0."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) * unit) < math.inf:
                return seconds
    with suppress(KeyError, ValueError):
        # Counted on the server's own clock, which may differ from ours.
        now = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else time.time()
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - now)
    return 0.0


class Pace:
    """Holds no call back until one is refused. Then all pause, and go on with a gap between them."""

    def __init__(self) -> None:
        self._gap = self._pause = self._next_start = self._slowed = 0.0
        self._refused_since: float | None = None
        self._queue = asyncio.Lock()

    async def turn(self) -> float:
        """Wait until a call may be sent, and return that time."""
        if self._slowed:
            async with self._queue:
                while (wait := self._next_start - time.monotonic()) > 0.001:
                    await asyncio.sleep(wait)
                self._next_start = time.monotonic() + self._gap
        return time.monotonic()

    def accepted(self, sent: float) -> None:
        if sent > (self._refused_since or 0):
            self._gap, self._pause, self._refused_since = self._gap * _RECOVERY, 0.0, None

    def refused(self, sent: float, asked: float, *, again: bool) -> bool:
        """Slow down. Returns whether the call is still worth waiting for."""
        now = time.monotonic()
        if sent > self._slowed:  # calls that were already on their way say nothing about the new pace
            if self._refused_since is None:
                self._refused_since = now
                if not again:  # or one call that is always refused would bring the others to a halt
                    self._gap = min(_LONGEST_GAP, max(_FIRST_GAP, 2 * self._gap))
            self._slowed, self._pause = now, min(_LONGEST_PAUSE, max(_FIRST_GAP, self._gap, 2 * self._pause))
        if now - (self._refused_since or now) > PATIENCE:
            return False
        self._next_start = max(self._next_start, now + max(asked, self._pause))
        return True
