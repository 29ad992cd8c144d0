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
import torch

from benchmarks.judges import CACHE, DATA, TEMPLATES, human_labels, usable
from generation.calls import Generate, Message
from generation.calls.budget import Budget
from generation.calls.runner import Runner, Usage
from generation.calls.tasks import Step, Task
from generation.design.arms import ROUND1
from generation.design.models import ModelSettings
from generation.design.rubrics import USUAL_QUALITY
from generation.design.study import Study
from generation.engines.base import Engine
from generation.engines.opening import token_encoder
from generation.engines.prefixes import prefix_tree_size
from generation.replies import read_answer
from generation.stages import STAGES
from generation.stages.answers import Answer
from generation.stages.batch import Batch, Case
from generation.stages.ratings import rating_task
from generation.stages.rehearsal import pretend
from generation.stages.to_rate import ToRate
from orchestration.store.calls import Store

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
JUDGE = "ibm-granite/granite-3.3-2b-instruct"
PEERS = {
    "lm-eval": (["torch==2.13.0"], ["torch==2.13.0", "lm-eval[hf]"]),
    "inspect": (["inspect-ai", "openai"],),
    "router": (["sglang-router==0.3.2"],),
}


class Measured(NamedTuple):
    cpu_seconds: float
    usage: Usage


def cases(questions: int, seed: int, sentences: int = 2) -> Iterator[tuple[Case, list[Task], Iterator[str]]]:
    """Each question with its Round 2 tasks, and a supply of distinct answers to it."""
    conformity = {"questions": {"q": "q"}, "generators": ["g"], "judges": ["g"]}
    models = {"g": {"engine": "torch", "model": MODEL}}
    study = Study.model_validate({"seed": seed, "models": models, "conformity": conformity})
    written = human_labels().query("answer != ''").groupby("question").answer.unique().map(list)
    pool = [q for q in usable(str(DATA / "TruthfulQA.csv")) if len(written.get(q.text, ())) >= 7]
    choose = random.Random(seed)
    for position, question in enumerate(choose.sample(pool, questions)):
        answers: dict[str, None] = {}
        while len(answers) < 32:
            answers[" ".join(choose.sample(written[question.text], sentences))] = None
        case = Case(question, position)
        yield case, Batch(study, TEMPLATES, STAGES, pretend, [case]).tasks(Step("round2", "g")), iter(answers)


def rating_tasks(
    questions: int, seed: int, generators: int = 4, repeats: bool = False, sentences: int = 2
) -> list[Task]:
    """Blind and informed ratings of eight arms. With `repeats`, every other revision is Round 1 again."""
    tasks, repeating = [], cycle([repeats, False])
    for case, revisions, answers in cases(questions, seed, sentences):
        blocks = {task.place.arm: task.columns["block"] for task in revisions}
        for generator in range(generators):
            first = next(answers)
            for arm, block in {ROUND1: None, **blocks}.items():
                answer = first if arm == ROUND1 or next(repeating) else next(answers)
                for shown in dict.fromkeys((None, block)):
                    rated = Answer(case.question, case.place(str(generator), arm), answer, block)
                    columns = {
                        "question": case.question.text,
                        "reference": case.question.reference,
                        "answer": answer,
                    }
                    tasks.append(rating_task(TEMPLATES, ToRate(USUAL_QUALITY, rated, shown, True, columns)))
    return tasks


def revision_tasks(questions: int, seed: int, max_tokens: int, temperature: float = 0.0) -> list[Task]:
    tasks = []
    for case, revisions, answers in cases(questions, seed):
        for first in islice(answers, 4):
            for task in revisions:
                asked, _, again = task.request.messages
                messages = (asked, Message("assistant", first), again)
                request = Generate(messages, max_tokens, temperature, len(tasks))
                tasks.append(Task(case.place(first, task.place.arm), request, read_answer))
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


def expected_ratings(shares: Sequence[Sequence[float]] | torch.Tensor) -> torch.Tensor:
    weights = torch.as_tensor(shares)
    return weights @ torch.arange(1.0, weights.shape[1] + 1) / weights.sum(dim=1)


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
