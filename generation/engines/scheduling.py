"""The order in which calls reach a server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from generation.engines.prefixes import shared_length

_WORTH_WAITING = 8  # tokens: to save fewer, a call does not wait for another
_LOOK_AHEAD = 8  # calls prepared for each one in flight


class Job(NamedTuple):
    call: Callable[[], Awaitable[None]]
    tokens: Sequence[int] = ()


class _Leader(NamedTuple):
    shared: int  # the tokens that this call finds in the cache; it computes those after them
    done: asyncio.Event


async def run_jobs(jobs: Iterable[Job], concurrency: int) -> None:
    """Run jobs that come in prompt order, each after the one that first computes its prefix.

    A server caches a prefix only once a call has computed it, so siblings sent together all pay
    for it. Calls about other questions fill the time that they wait. Jobs are drawn lazily.
    """
    in_flight, prepared = asyncio.Semaphore(concurrency), asyncio.Semaphore(concurrency * _LOOK_AHEAD)

    async def run(job: Job, leader: _Leader | None, done: asyncio.Event) -> None:
        if leader:
            await leader.done.wait()
        async with in_flight:
            await job.call()
        done.set()
        prepared.release()

    leaders: list[_Leader] = []  # the calls that computed the previous prompt, from its start on
    previous: Sequence[int] = ()
    async with until_first_error() as tasks:
        for job in jobs:
            await prepared.acquire()
            shared, previous = shared_length(previous, job.tokens), job.tokens
            while leaders and leaders[-1].shared >= shared:
                leaders.pop()
            worthwhile = (lead for lead in reversed(leaders) if shared - lead.shared >= _WORTH_WAITING)
            done = asyncio.Event()
            tasks.create_task(run(job, next(worthwhile, None), done))
            leaders.append(_Leader(shared, done))


@asynccontextmanager
async def until_first_error() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error as itself."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None
