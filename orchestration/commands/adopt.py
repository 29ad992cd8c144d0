"""`asch init --from`: write a study around the files that another harness made."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import tomlkit

from generation.design.study_file import STUDY_FILE, parse_study
from generation.errors import InputError
from generation.inputs.files.harnesses.llmbar import naming_parts
from generation.inputs.recognising import Roles, recognise
from generation.inputs.tables import Tables, read_inputs
from orchestration.commands.create import PRESETS, claim, say_next_step
from orchestration.commands.terminal import printable

FOLDER = "imported"
JUDGED_HERE = PRESETS / "pairwise"
TEMPLATE = "scores_only.j2"


def adopt_files(study: Path, given: Sequence[Path]) -> None:
    """Nothing is written unless the study can read every file."""
    files = list({file.resolve(): file for file in given}.values())
    if absent := [file for file in files if not file.is_file()]:
        raise InputError(f"{absent[0]}: there is no such file.")
    roles = recognise(files)
    in_place = parse_study(_study_text(roles, lambda file: str(file.absolute())), "The study of these files")
    summary = _summary(read_inputs(in_place, study))

    names = _copy_names(files)
    copies = {name: file for file, name in names.items()}
    if not roles.verdicts:
        copies[TEMPLATE] = JUDGED_HERE / TEMPLATE
    claim(study, [STUDY_FILE, FOLDER, *copies])
    for name, file in copies.items():
        (study / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, study / name)
    (study / STUDY_FILE).write_text(_study_text(roles, names.__getitem__), encoding="utf-8")
    print(printable(summary))
    say_next_step(study)


def _copy_names(files: Sequence[Path]) -> dict[Path, str]:
    """Each keeps what may name a system or a judge, under as many of its folders as tell it apart."""
    parts = {file: (*file.parent.resolve().parts[1:], file.name) for file in files}
    names = {}
    for file, own in parts.items():
        others = [other for other in parts.values() if other is not own]
        least = len(naming_parts(file))
        unique = (n for n in range(least, len(own)) if all(own[-n:] != other[-n:] for other in others))
        names[file] = "/".join((FOLDER, *own[-next(unique, len(own)) :]))
    return names


def _study_text(roles: Roles, name: Callable[[Path], str]) -> str:
    document, pairwise = tomlkit.document(), tomlkit.table()
    for key, file in (("questions", roles.questions), ("human_labels", roles.human_labels)):
        if file:
            pairwise[key] = name(file)
    if roles.verdicts:
        document.add(tomlkit.comment("Another harness's verdicts. Running this study calls no model."))
        verdicts = tomlkit.item([name(file) for file in roles.verdicts])
        document["imports"] = {"verdicts": verdicts.multiline(True)}
    else:
        preset = tomlkit.parse((JUDGED_HERE / STUDY_FILE).read_bytes()).unwrap()
        document.add(
            tomlkit.comment("A judge this small only shows what the tables look like. With a larger")
        )
        document.add(tomlkit.comment("one, remove `samples`, `max_tokens` and [prompts]."))
        document.update({key: preset[key] for key in ("models", "prompts")})
        pairwise.update({key: preset["pairwise"][key] for key in ("judges", "samples", "max_tokens")})
    if roles.answers:
        pairwise["answers"] = {system: name(file) for system, file in roles.answers.items()}
    if pairwise:
        document["pairwise"] = pairwise
    return tomlkit.dumps(document)


def _summary(tables: Tables) -> str:
    counts = {
        "verdicts": "verdicts",
        "failures": "of them failed",
        "system_answers": "answers",
        "human_labels": "labels",
    }
    found = ", ".join(
        f"{what}: {len(tables[name]):,}" for name, what in counts.items() if len(tables.get(name, ()))
    )
    if "verdicts" not in tables:
        return (
            f"Found {found}. There are no verdicts, so the study has a small judge on the CPU: name your own."
        )
    return f"Found {found}. Judged by {', '.join(tables['verdicts']['judge'].unique())}."
