import asyncio
from functools import partial
from itertools import product, takewhile

from hypothesis import given
from hypothesis import strategies as st

from generation.engines.prefixes import shared_length
from generation.engines.scheduling import Job, run_jobs

TOKENS = st.lists(st.integers(0, 1), max_size=12)


def common(first, second):
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


@given(TOKENS, TOKENS)
def test_shared_length_is_that_of_the_common_prefix(first, second):
    assert shared_length(first, second) == common(first, second)


def test_a_caching_server_computes_the_tree_once_and_stays_busy():
    prompts = [[0] * 30 + [question] * 10 + [block] * 10 + [answer] for question, block, answer in product(
        range(20), range(3), range(4)
    )]  # fmt: skip
    finished, computed, running, load = [[]], [], set(), []

    async def call(prompt):
        computed.append(len(prompt) - max(common(prompt, other) for other in finished))
        running.add(id(prompt))
        load.append(len(running))
        await asyncio.sleep(0.001)
        running.remove(id(prompt))
        finished.append(prompt)

    asyncio.run(run_jobs((Job(partial(call, prompt), prompt) for prompt in prompts), 8))
    assert sum(computed) == 30 + 20 * 10 + 60 * 10 + 240
    assert max(load) == 8


def test_jobs_are_drawn_as_they_are_needed():
    drawn, ahead = [], []

    async def call():
        ahead.append(len(drawn) - len(ahead))

    asyncio.run(run_jobs((drawn.append(number) or Job(call) for number in range(1000)), 2))
    assert len(ahead) == 1000
    assert max(ahead) <= 17
