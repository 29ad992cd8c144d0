"""The prompt tokens that an engine computes, against the prefix tree of each step's prompts.

    python -m benchmarks.engines.sharing ENGINE [--work WORK ...] [--questions N] [--seed S] [--slots N]

`openai` runs on llama.cpp, and `sglang` on the server that ASCH_SGLANG starts. The requests are those
that a study's stages make. A step's tree is counted from nothing, so a server that still holds an earlier
step's prompts can come in under it.
"""

import argparse
import json
import random
import tempfile
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import msgspec

from benchmarks.engines.workload import MODEL, cases, rating_tasks, run_asch
from benchmarks.judges import DATA, TEMPLATES
from generation.calls import Generate, Request, Score
from generation.calls.tasks import Step, Task
from generation.design.debate import round_stage
from generation.design.models import ModelSettings
from generation.design.study import Study
from generation.engines.base import Engine
from generation.engines.dialect import Body, Dialect
from generation.engines.opening import open_engine, token_encoder
from generation.engines.prefixes import prefix_tree_size
from generation.stages import STAGES
from generation.stages.batch import Batch, Contest
from generation.stages.rehearsal import pretend
from tests.generation.engines.llama_server import llama_server

MEASURED = {
    "ratings": ["rating"],
    "pairwise": ["pairwise"],
    "debate": [round_stage(1), round_stage(2)],
    "reasons": ["reasons", "rating"],
}
SYSTEMS = ("alpaca-13b", "gpt35", "llama-13b")


def study(seed: int, max_tokens: int, work: str) -> Study:
    assessed = {"questions": {"q": "q"}, "judges": ["m"], "max_tokens": max_tokens}
    design = {
        "pairwise": {"pairwise": {"questions": "q", "judges": ["m"], "max_tokens": max_tokens}},
        "debate": {"debate": assessed | {"agents": ["m"] * 3, "rounds": 2}},
        "reasons": {"conformity": assessed | {"generators": ["m"], "reasons_max_tokens": max_tokens}},
    }[work]
    models = {
        "m": {"engine": "torch", "model": MODEL, "judging": "reasons" if work == "reasons" else "digit"}
    }
    return Study.model_validate({"seed": seed, "models": models, **design})


def contests(questions: int, seed: int) -> Iterator[Contest]:
    """From the Vicuna benchmark."""

    def texts(name: str) -> dict[int, str]:
        rows = map(json.loads, (DATA.parent / "vicuna" / f"{name}.jsonl").read_text().splitlines())
        return {row["question_id"]: row["text"] for row in rows}

    asked, answers = texts("question"), {system: texts(f"answer/answer_{system}") for system in SYSTEMS}
    for position, number in enumerate(random.Random(seed).sample(sorted(asked), questions)):
        yield Contest(str(number), asked[number], {s: answers[s][number] for s in SYSTEMS}, position)


class Curt(Dialect, frozen=True):
    """A judge writes its digit and stops. So small a model would run on to the limit."""

    def body(self, settings: ModelSettings, request: Generate | Score) -> Body:
        limit = {self.limit_parameter: 2} if isinstance(request, Score) else {}
        return super().body(settings, request) | limit


def llama_tokens(url: str, request: Request) -> list[int]:
    """llama.cpp splits some texts in another way than transformers."""

    def post(path: str, **body: object) -> dict:
        sent = urllib.request.Request(
            url + path, msgspec.json.encode(body), {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(sent) as response:
            return json.load(response)

    prompt = post("/apply-template", messages=request.messages)["prompt"]
    return post("/tokenize", content=prompt, add_special=True)["tokens"]


class Meter:
    """Makes the calls of the steps that are measured, and prints their counts."""

    def __init__(
        self, settings: ModelSettings, engine: Engine, encode: Callable[[Request], list[int]]
    ) -> None:
        self._settings, self._engine, self._encode = settings, engine, encode
        self._prompts: list[list[int]] = []
        self._computed = 0

    def call(self, name: str, tasks: Sequence[Task]) -> None:
        usage = run_asch(self._settings, self._engine, tasks).usage
        assert all(task.reply for task in tasks), [task.failure for task in tasks if not task.reply]
        prompts = [self._encode(request) for request in {task.request for task in tasks}]
        assert usage.prompt_tokens == sum(map(len, prompts)), "the server tokenizes in another way"
        computed = usage.prompt_tokens - usage.cached_tokens
        _report(name, prompts, computed)
        self._prompts += prompts
        self._computed += computed

    def report_together(self, name: str) -> None:
        _report(f"{name}, both steps as one tree", self._prompts, self._computed)


def _report(name: str, prompts: Sequence[Sequence[int]], computed: int) -> None:
    tree = prefix_tree_size(prompts)
    print(
        f"{name}: {len(prompts)} calls, {sum(map(len, prompts))} tokens, {tree} in the tree, "
        f"{computed} computed: {computed / tree:.3f}x",
        flush=True,
    )


def measure(work: str, meter: Meter, questions: int, seed: int, max_tokens: int) -> None:
    if work == "ratings":
        meter.call(work, rating_tasks(questions, seed))
        return
    drawn = list(cases(questions, seed))
    answers = {case.question.question_id: supply for case, _, supply in drawn}

    def resolve(step: Step, tasks: Sequence[Task]) -> None:
        pretend(step, tasks)
        if step.stage in MEASURED[work]:
            for task in tasks:
                task.reply = None
            meter.call(f"{work}, step {step.stage}", tasks)
        if STAGES[step.stage].writes_text and step.stage != "statement":
            # Whole answers of a usual length, which so small a model and so few tokens do not give.
            for task in tasks:
                STAGES[step.stage].pretend(task, next(answers[task.place.question_id]))

    given = [case for case, *_ in drawn]
    batch = Batch(
        study(seed, max_tokens, work), TEMPLATES, STAGES, resolve, given, list(contests(questions, seed))
    )
    for stage in MEASURED[work]:
        batch.tasks(Step(stage, "m"))
    if MEASURED[work][1:]:
        meter.report_together(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["torch", "sglang", "openai"])
    parser.add_argument("--work", nargs="+", choices=MEASURED, default=list(MEASURED))
    parser.add_argument("--questions", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-tokens", type=int, default=8)
    parser.add_argument("--slots", type=int, help="llama.cpp's --parallel; by default four that share memory")
    parser.add_argument("--concurrency", type=int)
    parser.add_argument("--url", help="of an SGLang server that is already running")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        logs, settings = Path(folder), partial(ModelSettings, engine=options.engine, model=MODEL)
        if options.engine == "openai":
            flags = ["--parallel", options.slots] if options.slots else []
            server = stack.enter_context(
                llama_server(DATA.parents[1], logs / "log", MODEL, *flags, native=True)
            )
            model = settings(url=f"{server.url}/v1", concurrency=options.concurrency)
            encode = partial(llama_tokens, server.url)
        else:
            model = settings(url=options.url, concurrency=options.concurrency)
            encode = token_encoder(model)
        engine = stack.enter_context(closing(open_engine(model, logs, SimpleNamespace(dialect=Curt()))))
        for work in options.work:
            measure(work, Meter(model, engine, encode), options.questions, options.seed, options.max_tokens)


if __name__ == "__main__":
    main()
