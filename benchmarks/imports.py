"""From a harness's file of verdicts to the published warehouse.

python -m benchmarks.imports [--verdicts 100000] [--keep FOLDER]

The file is FastChat's: 26 systems against a baseline, two turns and both orders, with both prompts and both
replies in each row. No two texts are alike. Writing it is not timed.
"""

import argparse
import json
import random
import shutil
import tempfile
from itertools import count, islice, product
from pathlib import Path

from benchmarks.made_up import WORDS
from benchmarks.timing import measure
from tests.generation.inputs.files.harness_files import mt_judgment, mt_prompt

SYSTEMS = [f"system-{number}" for number in range(26)]


def judgments():
    chance = random.Random(0)

    def texts(least: int, most: int) -> list[str]:
        return [" ".join(chance.choices(WORDS, k=chance.randint(least, most))) for _ in range(2)]

    for question in count():
        asked, baseline = texts(20, 80), texts(50, 400)
        answers = {system: texts(50, 400) for system in SYSTEMS}
        for system, turn in product(SYSTEMS, (1, 2)):
            winners = chance.choices(("model_1", "model_2", "tie", "error"), (44, 44, 11, 1), k=2)
            replies = texts(100, 250)
            yield mt_judgment(
                question,
                *winners,
                turn,
                (system, "baseline"),
                g1_user_prompt=mt_prompt(asked[:turn], answers[system], baseline),
                g1_judgment=replies[0],
                g2_user_prompt=mt_prompt(asked[:turn], baseline, answers[system]),
                g2_judgment=replies[1],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="keep the file and the study here, and reuse the file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        path, study = folder / f"judge_{options.verdicts}_pair.jsonl", folder / "study"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("w") as file:
                file.writelines(json.dumps(row) + "\n" for row in islice(judgments(), options.verdicts // 2))
        shutil.rmtree(study, ignore_errors=True)
        print(f"{options.verdicts:,} verdicts in {path.stat().st_size / 2**20:.0f} MiB", flush=True)
        measure("asch init --from", "init", study, "--from", path)
        measure("file to warehouse", "run", study)


if __name__ == "__main__":
    main()
