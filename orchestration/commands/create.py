"""`asch init` and `asch simulate`: write a new study."""

import json
import platform
import re
import shlex
from itertools import takewhile
from pathlib import Path
from typing import Any

from generation.errors import InputError

PRESETS = Path(__file__).parents[1] / "presets"
_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")  # no other processor computes in int8
_INT8_LINE = re.compile(r'^dtype = "int8".*\n', re.MULTILINE)


def claim(study: Path, names: list[str]) -> None:
    if study.exists() and not study.is_dir():
        raise InputError(f"{study} is a file. Give a folder for the study.")
    for name in names:
        if (study / name).exists():
            raise InputError(
                f"{study / name} already exists, and Asch never overwrites it. Give a new folder."
            )
    study.mkdir(parents=True, exist_ok=True)


def say_next_step(study: Path) -> None:
    print(f"Wrote {study / 'study.toml'}. Run it with: asch run {shlex.quote(str(study))}")


def init_study(study: Path, preset: str) -> None:
    files = sorted((PRESETS / preset).iterdir())
    claim(study, [file.name for file in files])
    for file in files:
        text = file.read_text(encoding="utf-8")
        (study / file.name).write_text(text if _IS_X86 else _INT8_LINE.sub("", text), encoding="utf-8")
    print(_opening_comment(study / "study.toml"))
    say_next_step(study)


def _opening_comment(file: Path) -> str:
    """A preset begins with what it is, and what it will download."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return "\n".join(line.removeprefix("# ") for line in takewhile(lambda line: line.startswith("#"), lines))


def simulate_study(study: Path, questions: int, seed: int, **options: Any) -> None:
    from generation.design.study import Imports, Study
    from generation.design.tables import design_rows
    from stan.simulation import simulate

    claim(study, ["study.toml", "ratings.csv", "truth.json"])
    design = dict(design_rows(Study(imports=Imports(ratings="ratings.csv"))))
    ratings, truth = simulate(design, questions, seed, **options)
    ratings.to_csv(study / "ratings.csv", index=False)
    (study / "truth.json").write_text(json.dumps(truth, indent=2) + "\n")
    (study / "study.toml").write_text(
        f"# Simulated ratings. truth.json holds the values that they were drawn from.\nseed = {seed}\n\n"
        '[imports]\nratings = "ratings.csv"\n'
    )
    say_next_step(study)
