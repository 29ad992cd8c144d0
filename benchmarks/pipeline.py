"""From a full store to the published warehouse, and the commands that should answer at once.

python -m benchmarks.pipeline [--scale 1] [--keep FOLDER]

Scale 1 is 147,008 answers and 275,640 ratings, no two alike. Filling the store is not timed.
A tiny study, of scale 0.01, is always timed too.
"""

import argparse
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from app.warehouse import connect
from benchmarks.made_up import WORDS, answer_every_task
from benchmarks.timing import measure
from generation.calls import Generate, Reply
from generation.inputs.files import journal

QUESTIONS = 4594
MORE_QUESTIONS = 5
TINY = 0.01
GENERATORS = ("north", "east", "south", "west")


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
        f'generators = {list(GENERATORS)}\njudges = ["judge"]\nlimit = {questions}\n'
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

    answer_every_task(folder, made_up)


def leave_out(study: Path, questions: int) -> None:
    file, listed = study / "study.toml", len((study / "questions.csv").read_text().splitlines()) - 1
    file.write_text(re.sub(r"(?<=limit = )\d+", str(listed - questions), file.read_text()))


def rate_an_answer(study: Path) -> None:
    with connect(study) as connection:
        sql = "select dataset, question_id, generator, arm, md5(answer) from answers limit 1"
        [answer] = connection.execute(sql).fetchall()
    journal.append(study / journal.ANSWER_RATINGS, journal.AnswerRating(*answer, 3, "correct", "benchmark"))


def only_the_store(study: Path, scale: float) -> Path:
    if not study.exists():
        # In its own process, because a child's peak memory starts from its parent's.
        fill = ["-m", __spec__.name, "--fill", "--keep", str(study), "--scale", str(scale)]
        subprocess.run([sys.executable, *fill], check=True)
    for made in ("warehouse.duckdb", journal.ANSWER_RATINGS, ".asch/build.duckdb", ".asch/build.duckdb.wal"):
        (study / made).unlink(missing_ok=True)
    leave_out(study, MORE_QUESTIONS)
    return study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--keep", type=Path, help="keep the study here, and reuse its store next time")
    parser.add_argument("--fill", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fill:
        write_study(options.keep, round(QUESTIONS * options.scale) + MORE_QUESTIONS)
        fill_store(options.keep)
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch  # where dbt's compiled SQL is kept
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Asch is compiled
        tiny = Path(scratch) / "tiny"
        measure("a tiny study, first run after installing", "run", only_the_store(tiny, TINY))
        measure("a tiny study, store to warehouse", "run", only_the_store(tiny, TINY))
        rate_an_answer(tiny)
        measure("a tiny study, one new label", "publish-labels", tiny)

        study = only_the_store(options.keep or Path(scratch) / "study", options.scale)
        measure("store to warehouse", "run", study)
        measure("nothing to do", "run", study)
        rate_an_answer(study)
        measure("one new label", "publish-labels", study)
        leave_out(study, 0)
        measure("five more questions, calls aside", "run", study)
        measure("asch sql", "sql", study, "select * from effects limit 20")
        measure("asch --help", "--help")


if __name__ == "__main__":
    main()
