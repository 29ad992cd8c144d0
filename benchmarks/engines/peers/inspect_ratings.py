"""Inspect AI's model-graded scorer rates ready-made answers. Runs in its own environment."""

import json
import sys
import time
import urllib.request
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import Solver, TaskState, solver


@solver
def given_answer() -> Solver:
    async def solve(state: TaskState, generate: Any) -> TaskState:
        state.output = ModelOutput.from_content("given", state.metadata["given"])
        return state

    return solve


def server_seconds() -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in job["server_pids"])


def grade(rows: list[dict[str, str]], digit_only: bool, connections: int, max_tokens: int) -> dict[str, Any]:
    if job["server_pids"]:
        urllib.request.urlopen(f"{job['url']}/flush_cache")
    config = GenerateConfig(temperature=0, max_tokens=max_tokens, max_connections=connections)
    model = get_model(
        f"openai-api/local/{job['model']}", base_url=f"{job['url']}/v1", api_key="none", config=config
    )
    options = {"template": "{prompt}", "grade_pattern": "([1-5])"} if digit_only else {}
    samples = [
        Sample(
            row["question"],
            target=row["reference"],
            metadata={"given": row["answer"], "prompt": row["prompt"]},
        )
        for row in rows
    ]
    task = Task(samples, solver=given_answer(), scorer=model_graded_qa(model=model, **options))
    client, server = time.process_time(), server_seconds()
    (log,) = eval(
        task, model=model, display="none", log_realtime=False, max_samples=connections, log_buffer=10**6
    )
    spent = {"client_seconds": time.process_time() - client, "server_seconds": server_seconds() - server}
    assert log.status == "success", log.error
    replies = [
        next(iter(sample.scores.values())).explanation for sample in sorted(log.samples, key=lambda s: s.id)
    ]
    output_tokens = sum(usage.output_tokens for usage in log.stats.model_usage.values())
    return {**spent, "replies": replies, "output_tokens": output_tokens, "version": version("inspect-ai")}


warnings.filterwarnings("ignore", "Pydantic serializer")  # about a field that SGLang adds to each reply
job = json.loads(Path(sys.argv[1]).read_text())
grade(job["rows"][:1], True, 1, 1)  # the first evaluation pays for lazy imports
Path("result.json").write_text(json.dumps([grade(job["rows"], **run) for run in job["runs"]]))
