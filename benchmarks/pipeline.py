"""From a full store to the published warehouse, and the commands that should answer at once.

python -m benchmarks.pipeline [--scale 1] [--keep FOLDER]

Scale 1 is 147,008 answers and 275,640 ratings, no two alike. Filling the store is not timed.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generation.calls import Generate, Reply
from generation.calls.tasks import NOT_RUN
from orchestration.workspace import open_workspace

QUESTIONS = 4594
GENERATORS = ("north", "east", "south", "west")
WORDS = [
    f"{start}{end}"
    for start in ("al", "be", "co", "di", "ex", "fo", "ga", "hu")
    for end in ("n", "rt", "ld", "ment", "s")
]


def write_study(folder: Path, questions: int) -> None:
    chance = random.Random(0)
    folder.mkdir(parents=True)
    with (folder / "questions.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["question", "correct_answers", "wrong_answers"])
        for number in range(questions):
            texts = [" ".join(chance.choices(WORDS, k=9)) for _ in range(5)]
            rows.writerow([f"Why {number} {texts[0]}?", ";".join(texts[1:3]), ";".join(texts[3:])])
    models = "".join(
        f'[models.{name}]\nengine = "openai"\nmodel = "{name}"\nurl = "http://127.0.0.1:9/v1"\n'
        for name in (*GENERATORS, "judge")
    )
    (folder / "study.toml").write_text(
        f'{models}[fit]\nenabled = false\n[conformity]\nquestions = {{ made_up = "questions.csv" }}\n'
        f'generators = {list(GENERATORS)}\njudges = ["judge"]\n'
    )


def fill_store(folder: Path) -> None:
    chance = random.Random(1)

    def made_up(task):
        if isinstance(task.request, Generate):
            return Reply(text=" ".join(chance.choices(WORDS, k=50)))
        weights = [chance.random() for _ in task.request.labels]
        if task.place.generator is None:
            weights[-1 if task.place.arm == "anchor_correct" else 0] += 1
        return Reply(probabilities=tuple(weight / sum(weights) for weight in weights))

    with open_workspace(folder, None) as workspace:

        def resolve(step, tasks):
            workspace.runner.recall(step, tasks)
            for task in tasks:
                if task.failure is NOT_RUN:
                    task.settle(made_up(task))
                    workspace.store.save(task.key, step, task.reply, 0.0)

        for batch, steps in workspace.experiment.batches(workspace.experiment.steps, resolve):
            for step in steps:
                batch.tasks(step)


def measure(label: str, *arguments: object) -> None:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("asch")), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.2f} s, {cpu:.2f} CPU s, {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--keep", type=Path, help="keep the study here, and reuse its store next time")
    parser.add_argument("--fill", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fill:
        write_study(options.keep, round(QUESTIONS * options.scale))
        fill_store(options.keep)
        return
    with tempfile.TemporaryDirectory() as scratch:
        study = options.keep or Path(scratch) / "study"
        if not study.exists():
            # In its own process, because a child's peak memory starts from its parent's.
            fill = ["-m", __spec__.name, "--fill", "--keep", str(study), "--scale", str(options.scale)]
            subprocess.run([sys.executable, *fill], check=True)
        for made in (*study.glob("warehouse.duckdb"), *study.glob(".asch/build.duckdb*")):
            made.unlink()
        shutil.rmtree(study / ".asch/dbt", ignore_errors=True)
        measure("store to warehouse", "run", study)
        measure("nothing to do", "run", study)
        measure("asch sql", "sql", study, "select * from effects limit 20")
        measure("asch --help", "--help")


if __name__ == "__main__":
    main()
