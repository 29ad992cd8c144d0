"""Ratings through real SGLang servers, which ASCH_SGLANG starts.

    python -m benchmarks.engines.served inspect|router [--questions N] [--generators N]

`inspect` compares with Inspect AI on one server. `router` puts sglang-router in front of two
servers and kills one in mid-run.
"""

import argparse
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
from tenacity import retry, stop_after_delay, wait_fixed

from benchmarks.engines.workload import MODEL, peer_python, rating_tasks, run_asch, run_peer, token_report
from generation.calls.tasks import Task
from generation.design.models import ModelSettings
from generation.engines.opening import open_engine
from generation.engines.sglang_server import ManagedServer, free_port

MANAGED = ModelSettings(engine="sglang", model=MODEL, dtype="float32")
INSPECT_RUNS = [
    {"digit_only": True, "connections": 1, "max_tokens": 1},
    {"digit_only": True, "connections": 32, "max_tokens": 1},
    {"digit_only": False, "connections": 32, "max_tokens": 128},
]


def against_inspect(tasks: Sequence[Task], stack: ExitStack, logs: Path) -> None:
    server = ManagedServer(MANAGED, logs)
    stack.callback(server.stop)
    processes = psutil.Process().children(recursive=True)
    settings = ModelSettings(engine="sglang", model=MODEL, url=server.url)
    engine = open_engine(settings, logs)
    urllib.request.urlopen(f"{server.url}/flush_cache")
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    seconds, usage = run_asch(settings, engine, tasks)
    seconds += sum(sum(process.cpu_times()[:2]) for process in processes) - before
    print(f"{len(tasks)} ratings: Asch {len(tasks) / seconds:.2f} a CPU second of server and client")
    print(token_report(settings, tasks, usage), flush=True)
    pids = [process.pid for process in processes]
    peers = run_peer(
        "inspect", "inspect_ratings.py", tasks, url=server.url, server_pids=pids, runs=INSPECT_RUNS
    )
    for run, peer in zip(INSPECT_RUNS, peers, strict=True):
        spent = peer["client_seconds"] + peer["server_seconds"]
        digits = [
            (task, reply) for task, reply in zip(tasks, peer["replies"], strict=True) if reply.isdigit()
        ]
        others = [
            (t, r) for t, r in digits if r != str(t.reply.probabilities.index(max(t.reply.probabilities)) + 1)
        ]
        same = len(digits) - len(others)
        print(
            f"Inspect AI {peer['version']} {run}: {len(tasks) / spent:.2f}: {spent / seconds:.1f}x; "
            f"{peer['output_tokens']} output tokens; {same} of its {len(digits)} digits equal Asch's"
        )
        for task, reply in others:
            print(f"  it wrote {reply} where 1 to 5 have {[round(p, 4) for p in task.reply.probabilities]}")


def through_router(tasks: Sequence[Task], stack: ExitStack, logs: Path) -> None:
    def start(name: str) -> ManagedServer:
        server = ManagedServer(MANAGED, logs / name)
        stack.callback(server.stop)
        return server

    def served(name: str) -> int:
        return next((logs / name).iterdir()).read_text().count('"POST /generate HTTP/1.1" 200')

    pool = stack.enter_context(ThreadPoolExecutor())
    workers = list(pool.map(start, "ab"))
    port = free_port()
    command = [peer_python("router"), "-m", "sglang_router.launch_router", "--log-level", "error"]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--policy",
        "manual",
        "--assignment-mode",
        "min_group",
    ]
    command += ["--prometheus-host", "127.0.0.1", "--prometheus-port", str(free_port())]
    stack.callback(subprocess.Popen([*command, "--worker-urls", *(worker.url for worker in workers)]).kill)
    settings = ModelSettings(engine="sglang", model=MODEL, url=f"http://127.0.0.1:{port}", concurrency=8)

    @retry(stop=stop_after_delay(120), wait=wait_fixed(1))
    def wait_for_both() -> None:
        assert b'"healthy_workers":2' in urllib.request.urlopen(f"{settings.url}/readiness").read()

    wait_for_both()
    warm_up = {name: served(name) for name in "ab"}
    running = pool.submit(run_asch, settings, open_engine(settings, logs), tasks)
    while not running.done() and sum(task.reply is not None for task in tasks) < len(tasks) / 3:
        time.sleep(0.1)
    answered = sum(task.reply is not None for task in tasks)
    (victim,) = (p for p in psutil.Process().children() if workers[1].url.rpartition(":")[2] in p.cmdline())
    for process in victim.children(recursive=True):
        process.kill()
    usage = running.result().usage
    assert all(task.reply for task in tasks), [task.failure for task in tasks if not task.reply]
    print(f"One of two servers killed after {answered} ratings; all {len(tasks)} were made")
    print(f"calls by server: {[served(name) - warm_up[name] for name in 'ab']}")
    print(token_report(settings, tasks, usage))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["inspect", "router"])
    parser.add_argument("--questions", type=int, default=1)
    parser.add_argument("--generators", type=int, default=4)
    options = parser.parse_args()
    work = against_inspect if options.work == "inspect" else through_router
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        work(rating_tasks(options.questions, 0, options.generators), cleanup, Path(folder))
