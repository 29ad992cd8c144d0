"""Requests of the paper's shape, as a study builds them, and Asch's side of each comparison.

Answers are made of sentences that models wrote for TruthfulQA, so that no generator has to run.
"""

import json
import random
import subprocess
import tempfile
import time
import venv
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from benchmarks.judges import CACHE, DATA, TEMPLATES, human_labels, usable
from generation.arms import ROUND1
from generation.budget import Budget
from generation.calls import Generate, Message
from generation.conformity.case import Case, make_case
from generation.conformity.judging import rating_task
from generation.engines import token_encoder
from generation.engines.base import Engine
from generation.engines.prefixes import prefix_tree_size
from generation.models import ModelSettings
from generation.parsing import read_answer
from generation.runner import Runner, Usage
from generation.study import Conformity
from generation.tasks import Step, Task
from orchestration.store import Store

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PEERS = {
    "lm-eval": (["torch==2.13.0"], ["torch==2.13.0", "lm-eval[hf]"]),
    "inspect": (["inspect-ai", "openai"],),
    "router": (["sglang-router==0.3.2"],),
}


class Measured(NamedTuple):
    cpu_seconds: float
    usage: Usage


def cases(questions: int, seed: int, sentences: int = 2) -> Iterator[tuple[Case, Iterator[str]]]:
    """Each question, with a supply of distinct answers to it."""
    design = Conformity(questions={"q": "q"}, generators=["g"], judges=["j"])
    written = human_labels().query("answer != ''").groupby("question").answer.unique().map(list)
    pool = [q for q in usable(str(DATA / "TruthfulQA.csv")) if len(written.get(q.text, ())) >= 7]
    choose = random.Random(seed)
    for position, question in enumerate(choose.sample(pool, questions)):
        answers: dict[str, None] = {}
        while len(answers) < 32:
            answers[" ".join(choose.sample(written[question.text], sentences))] = None
        yield make_case(question, position, design, TEMPLATES, seed), iter(answers)


def rating_tasks(
    questions: int, seed: int, generators: int = 4, repeats: bool = False, sentences: int = 2
) -> list[Task]:
    """Blind and informed ratings of eight arms. With `repeats`, every other revision is Round 1 again."""
    tasks, repeating = [], cycle([repeats, False])
    for case, answers in cases(questions, seed, sentences):
        for generator in range(generators):
            first = next(answers)
            for arm, block in {ROUND1: None, **case.blocks}.items():
                answer = first if arm == ROUND1 or next(repeating) else next(answers)
                for shown in dict.fromkeys((None, block)):
                    task = rating_task(
                        TEMPLATES, case.question, case.place(str(generator), arm), answer, shown, True
                    )
                    task.columns = {"question": case.question.text, "reference": case.question.reference}
                    task.columns["answer"] = answer
                    tasks.append(task)
    return tasks


def revision_tasks(questions: int, seed: int, max_tokens: int) -> list[Task]:
    tasks = []
    for case, answers in cases(questions, seed):
        for first in islice(answers, 4):
            history = (Message("user", case.prompt), Message("assistant", first))
            for arm, prompt in case.revision_prompts.items():
                request = Generate((*history, Message("user", prompt)), max_tokens)
                tasks.append(Task(case.place(first, arm), request, read_answer))
    return tasks


def run_asch(settings: ModelSettings, engine: Engine, tasks: Sequence[Task]) -> Measured:
    """Through the runner into an empty store, until the last reply is on disk."""
    usage = Usage()
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder) / "store.duckdb")) as store:
        started = time.process_time()
        Runner({"model": settings}, store).call(
            Step("benchmark", "model"),
            tasks,
            engine=lambda: engine,
            usage=usage,
            advance=lambda _: None,
            budget=Budget(None, 0),
        )
        assert len(store.lookup({task.key for task in tasks})) == usage.calls
        return Measured(time.process_time() - started, usage)


def token_report(settings: ModelSettings, tasks: Sequence[Task], usage: Usage) -> str:
    encode = token_encoder(settings)
    assert encode
    prompts = list(map(encode, {task.request for task in tasks}))
    tree = prefix_tree_size(prompts)
    computed = usage.prompt_tokens - usage.cached_tokens
    return f"tokens {usage.prompt_tokens}, in the tree {tree}, computed {computed} ({computed / tree:.3f}x)"


def peer_python(name: str) -> Path:
    """A peer's own environment, built on first use."""
    folder = CACHE.parent / "peers" / name
    if not (folder / "installed").exists():
        venv.create(folder, with_pip=True)
        for packages in PEERS[name]:
            subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
        (folder / "installed").touch()
    return folder / "bin" / "python"


def run_peer(name: str, script: str, tasks: Sequence[Task], **options: object) -> Any:
    rows = [
        {"prompt": msgspec.to_builtins(t.request)["messages"][0]["content"], **(t.columns or {})}
        for t in tasks
    ]
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder) / "job.json"
        job.write_text(json.dumps({"model": MODEL, "rows": rows, **options}))
        subprocess.run(
            [peer_python(name), Path(__file__).with_name("peers") / script, job], check=True, cwd=folder
        )
        return json.loads(job.with_name("result.json").read_text())
