"""The order of calls for llama.cpp, each of whose slots remembers only its last prompt."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from generation.engines.prefixes import shared_length
from generation.engines.scheduling import until_first_error

_MOST_WASTE = 0.1  # the prefix that a second slot computes again, as a share of the work that it takes over


class SlotJob(NamedTuple):
    call: Callable[[], Awaitable[None]]
    prompt: bytes
    reply_limit: int  # in tokens, counted here as a byte each, since most replies end well before it


async def run_in_slots(jobs: Iterable[SlotJob], slots: int) -> None:
    """Each slot works through a stretch of the sorted prompts, and then takes over the end of another's.

    With one call in flight for each stretch, the server finds the slot by the prompt. Naming it with
    `id_slot` would do harm: by default an idle slot is emptied, and a named one is not restored.
    """
    ordered = sorted(jobs, key=lambda job: job.prompt)
    shared = [0, *(shared_length(one.prompt, other.prompt) for one, other in pairwise(ordered))]
    stretches = [deque(range(len(ordered))), *(deque[int]() for _ in range(slots - 1))]

    def take_over(own: deque[int], remembered: bytes) -> bool:
        for other in sorted(filter(None, stretches), key=len, reverse=True):
            middle, margin = (other[0] + other[-1]) / 2, len(other) // 4
            near_middle = range(other[0] + margin, other[-1] + 1 - margin)
            cut = min(near_middle, key=lambda number: (shared[number], abs(number - middle)))
            taken = range(cut, other[-1] + 1)
            work = sum(len(ordered[n].prompt) - shared[n] + ordered[n].reply_limit for n in taken)
            if shared[cut] - shared_length(remembered, ordered[cut].prompt) <= _MOST_WASTE * work:
                own.extendleft(other.pop() for _ in taken)
                return True
        return False

    async def work_through(own: deque[int]) -> None:
        remembered = b""
        while own or take_over(own, remembered):
            job = ordered[own.popleft()]
            await job.call()
            remembered = job.prompt

    async with until_first_error() as tasks:
        for stretch in stretches:
            tasks.create_task(work_through(stretch))
