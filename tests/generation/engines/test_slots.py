import asyncio
import threading
import time
from functools import partial
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.calls import Generate, Message, Score
from generation.design.models import ModelSettings
from generation.engines.opening import token_encoder
from generation.engines.prefixes import prefix_tree_size
from generation.engines.slots import SlotJob, run_in_slots
from tests.generation.engines.llama_server import llama_server
from tests.generation.engines.servers import SMALL_MODEL, ask
from tests.generation.engines.test_client import questions
from tests.generation.engines.test_openai import completion, settings_for
from tests.generation.engines.test_scheduling import common


def simulate(prompts, slots, reply_limit=0):
    """The prompts as they were sent, the bytes computed, and how many calls were in flight at each."""
    remembered, sent, computed, running, load = {}, [], [], set(), []

    async def call(prompt):
        slot = asyncio.current_task()
        computed.append(len(prompt) - common(prompt, remembered.get(slot, b"")))
        remembered[slot] = prompt
        sent.append(prompt)
        running.add(slot)
        load.append(len(running))
        for _ in range(1 + sum(prompt) % 7):
            await asyncio.sleep(0)
        running.remove(slot)

    asyncio.run(run_in_slots([SlotJob(partial(call, p), p, reply_limit) for p in prompts], slots))
    return sent, sum(computed), load


@given(st.lists(st.text("ab", max_size=9).map(str.encode)), st.integers(1, 6), st.integers(0, 99))
def test_every_call_is_made_once(prompts, slots, reply_limit):
    sent, _, load = simulate(prompts, slots, reply_limit)
    assert sorted(sent) == sorted(prompts)
    assert max(load, default=0) <= slots


@pytest.mark.parametrize("slots", [1, 4])
def test_slots_stay_busy_and_each_computes_again_only_what_all_prompts_share(slots):
    prompts = [
        bytes([0] * 90 + [question] * 30 + [block] * 20 + [answer] * 10)
        for answer, block, question in product(range(4), range(3), range(21))
    ]
    _, computed, load = simulate(prompts, slots)
    assert computed == slots * 90 + 21 * 30 + 63 * 20 + 252 * 10
    assert load.count(slots) > 0.9 * len(prompts)


@pytest.mark.parametrize(("samples", "slots_used"), [(3, 1), (200, 4)])
def test_a_long_prompt_is_computed_again_only_for_much_writing(samples, slots_used):
    _, computed, _ = simulate([b"x" * 2000] * samples, 4, reply_limit=1024)
    assert computed == 2000 * slots_used


@pytest.mark.parametrize(
    ("owner", "properties", "keys", "rates", "in_flight"),
    [
        ("llamacpp", {"total_slots": 3}, {}, False, 3),
        ("llamacpp", {"total_slots": 3}, {}, True, 1),
        ("llamacpp", {"total_slots": 3}, {"concurrency": 2}, True, 2),
        ("llamacpp", {"total_slots": 3}, {"concurrency": 6}, False, 6),
        ("llamacpp", (401, {}), {}, False, 16),
        ("llamacpp", {"role": "router"}, {}, False, 16),
        ("openai", {"total_slots": 3}, {}, True, 16),
    ],
)
def test_only_llama_cpp_gets_a_call_for_each_slot(serve, owner, properties, keys, rates, in_flight):
    together, running, load = threading.Barrier(in_flight, timeout=30), set(), []

    def script(body):
        running.add(id(body))
        load.append(len(running))
        if next(turns) < in_flight:
            together.wait()
        time.sleep(0.002)  # so that a call too many would overlap
        running.remove(id(body))
        return completion()

    turns = iter(range(48))
    requests = [Score(asked.messages, ("1", "2")) if rates else asked for asked in questions(48)]
    pages = {"/v1/models": {"data": [{"id": "m", "owned_by": owner}]}, "/props?model=m": properties}
    server = serve(pages, script)
    server.url += "/v1"
    assert [reply.text for reply in ask(settings_for(server, **keys), requests)] == ["2"] * 48
    assert max(load) == in_flight


def test_a_real_server_computes_little_more_than_the_tree(tmp_path, shared):
    texts = product(
        ["Why is the sky blue", "Who wrote the Odyssey", "How do bees find home", "When did Rome fall"],
        ["Nobody knows.", "It is in a book.", "Ask a teacher."],
    )
    padding = ", as you would tell a child who has asked it three times on the way to school? Someone said: "
    requests = [Generate((Message("user", question + padding + answer),), 2) for question, answer in texts]
    with llama_server(shared, tmp_path / "log", SMALL_MODEL, "--parallel", 2, "--ctx-size", 512) as server:
        replies = ask(ModelSettings(engine="openai", model=SMALL_MODEL, url=f"{server.url}/v1"), requests)
    prompts = list(map(token_encoder(ModelSettings(engine="torch", model=SMALL_MODEL)), requests))
    assert [reply.prompt_tokens for reply in replies] == list(map(len, prompts))
    computed = sum(reply.prompt_tokens - reply.cached_tokens for reply in replies)
    assert computed <= 1.15 * prefix_tree_size(prompts)
