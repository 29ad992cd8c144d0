"""The torch engine against llama.cpp, compiled for this processor, in CPU seconds on one thread.

python -m benchmarks.engines.llama ratings|greedy|sampled [--dtypes D ...] [--questions N] [--seed S]

Both sides get the same tokens. llama.cpp gets them sorted, each slot a run of neighbours, which is the
most that its cache can gain. Its settings are the best of a trial on another question.
"""

import argparse
import asyncio
import math
import tempfile
from collections.abc import Sequence
from contextlib import closing
from itertools import product, starmap
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import torch

from benchmarks.engines.workload import JUDGE, expected_ratings, rating_tasks, revision_tasks, run_asch
from benchmarks.judges import CACHE, DATA
from generation.calls import Score
from generation.calls.tasks import Task
from generation.design.models import ModelSettings
from generation.engines.chat import ChatEncoder
from generation.engines.opening import open_engine
from tests.generation.engines.llama_server import llama_server

WEIGHTS = {"float32": "f32", "bfloat16": "bf16", "int8": "q8_0"}
CACHES = {"unified": "--kv-unified", "split": "--no-kv-unified"}
MAX_TOKENS, SLOT_TOKENS, TEMPERATURE = 48, 768, 0.7


class Setting(NamedTuple):
    slots: int
    flash_attention: str
    cache: str  # a split one cuts each batch at idle slots; a unified one attends over every slot


class Served(NamedTuple):
    cpu_seconds: float
    replies: list[Any]

    def count(self, name: str) -> int:
        return sum(reply["timings"][name] for reply in self.replies)


def body(encoder: ChatEncoder, task: Task) -> dict[str, Any]:
    request = task.request
    if isinstance(request, Score):
        options = {"n_predict": 1, "n_probs": 20, "temperature": 0}
    else:
        options = {"n_predict": request.max_tokens, "temperature": request.temperature, "seed": request.seed}
    sampler = "temperature" if options["temperature"] else "top_k"
    return {"prompt": encoder.tokens(request), "samplers": [sampler], "top_k": 1, **options}


async def complete(url: str, bodies: Sequence[dict[str, Any]], slots: int) -> list[Any]:
    order = sorted(range(len(bodies)), key=lambda number: bodies[number]["prompt"])
    replies: list[Any] = [None] * len(bodies)

    async def fill(slot: int) -> None:
        for number in order[slot * len(order) // slots : (slot + 1) * len(order) // slots]:
            async with session.post(f"{url}/completion", json=bodies[number] | {"id_slot": slot}) as response:
                replies[number] = await response.json()

    async with aiohttp.ClientSession(raise_for_status=True, timeout=aiohttp.ClientTimeout()) as session:
        await asyncio.gather(*map(fill, range(slots)))
    return replies


def run_llama(settings: ModelSettings, tasks: Sequence[Task], setting: Setting) -> Served:
    encoder = ChatEncoder(settings)
    bodies = [body(encoder, task) for task in tasks]
    flags = ["--parallel", setting.slots, "--ctx-size", SLOT_TOKENS * setting.slots]
    flags += ["--flash-attn", setting.flash_attention, "--cache-ram", 0, CACHES[setting.cache]]
    with (
        tempfile.TemporaryDirectory() as folder,
        llama_server(
            DATA.parents[1],
            Path(folder) / "log",
            settings.model,
            *flags,
            weights=WEIGHTS[settings.dtype],
            native=True,
        ) as server,
    ):
        before = server.cpu_seconds()
        replies = asyncio.run(complete(server.url, bodies, setting.slots))
        return Served(server.cpu_seconds() - before, replies)


def label_shares(encoder: ChatEncoder, task: Task, reply: Any) -> list[float]:
    found = {top["id"]: top["logprob"] for top in reply["completion_probabilities"][0]["top_logprobs"]}
    return [math.exp(found.get(token, -math.inf)) for (token,) in encoder.labels(task.request.labels).tokens]


def work(name: str, questions: int, seed: int) -> list[Task]:
    if name == "ratings":
        return rating_tasks(questions, seed, generators=2)
    return revision_tasks(questions, seed, MAX_TOKENS, TEMPERATURE if name == "sampled" else 0.0)


def best_setting(name: str, settings: ModelSettings, seed: int, candidates: Sequence[Setting]) -> Setting:
    def seconds(setting: Setting) -> float:
        spent = run_llama(settings, work(name, 1, seed + 1000), setting).cpu_seconds
        print(f"  trial of {setting}: {spent:.1f} CPU s", flush=True)
        return spent

    return min(candidates, key=seconds) if candidates[1:] else candidates[0]


def compare(name: str, settings: ModelSettings, questions: int, seed: int, setting: Setting) -> None:
    tasks = work(name, questions, seed)
    with closing(open_engine(settings, CACHE)) as engine:
        seconds, usage = run_asch(settings, engine, tasks)
    peer = run_llama(settings, tasks, setting)
    print(
        f"{len(tasks)} {name}, {settings.dtype}: Asch {seconds:.1f} CPU s, llama.cpp with {setting} "
        f"{peer.cpu_seconds:.1f}: {peer.cpu_seconds / seconds:.2f}x; prompt tokens computed "
        f"{usage.prompt_tokens - usage.cached_tokens} and {peer.count('prompt_n')}"
    )
    pairs = list(zip(tasks, peer.replies, strict=True))
    if name == "ratings":
        encoder = ChatEncoder(settings)
        ours = expected_ratings([task.reply.probabilities for task in tasks])
        theirs = expected_ratings([label_shares(encoder, *pair) for pair in pairs])
        print(f"  the expected ratings differ by {(ours - theirs).abs().mean():.3f} on average", flush=True)
    else:
        same = sum(task.reply.text == reply["content"] for task, reply in pairs)
        written = f"{usage.completion_tokens} and {peer.count('predicted_n')}"
        print(f"  tokens written {written}; {same} answers identical", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["ratings", "greedy", "sampled"])
    parser.add_argument("--dtypes", nargs="+", choices=WEIGHTS, default=list(WEIGHTS))
    parser.add_argument("--questions", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default=JUDGE)
    parser.add_argument("--slots", type=int, nargs="+", help="llama.cpp's, to try")
    parser.add_argument("--flash-attention", nargs="+", choices=["on", "off"], default=["on", "off"])
    parser.add_argument("--caches", nargs="+", choices=CACHES, default=["split"], help="its slots', to try")
    options = parser.parse_args()
    torch.set_num_threads(1)
    slots = options.slots or ([1, 4] if options.work == "ratings" else [4, 7, 14, 28])
    candidates = list(starmap(Setting, product(slots, options.flash_attention, options.caches)))
    for dtype in options.dtypes:
        settings = ModelSettings(engine="torch", model=options.model, dtype=dtype, device="cpu")
        setting = best_setting(options.work, settings, options.seed, candidates)
        compare(options.work, settings, options.questions, options.seed, setting)


if __name__ == "__main__":
    main()
