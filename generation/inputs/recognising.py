"""What each of a harness's files is for, as the keys of a study that reads them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from generation.errors import InputError
from generation.inputs.files import harnesses, labels
from generation.inputs.files.harnesses import faireval
from generation.inputs.files.judged import Tables
from generation.inputs.files.layout import Layout, MissingColumnError
from generation.inputs.files.names import composed
from generation.inputs.files.pairs import OWN_QUESTIONS
from generation.inputs.files.reader import read_table
from generation.inputs.files.verdicts import LAYOUT as OWN_VERDICTS
from generation.inputs.files.verdicts import VERDICTS

# FairEval's questions and answers both have question_id and text.
SIGNED_ANSWERS = [Layout(("question_id", "text", sign)) for sign in ("answer_id", "model_id")]
OWN_COLUMNS = f"the columns {', '.join(OWN_VERDICTS.required)} and winner"
# Each would otherwise pass for another kind of file, or get a complaint that does not help.
REFUSED = {
    Layout(("question_id", "model", "judge", "score")): (
        "grades one answer at a time, and Asch reads verdicts on pairs. "
        "In FastChat, judge with --mode pairwise-baseline or pairwise-all."
    ),
    Layout(("question_id", "answer1_id", "answer2_id", "text")): (
        f"has reviews from the Vicuna benchmark, which name no system. Give the verdicts {OWN_COLUMNS}."
    ),
}
LAYOUTS = {
    **dict.fromkeys(VERDICTS, "verdicts"),
    labels.LAYOUT: "human_labels",
    **dict.fromkeys(REFUSED, "refused"),
    **dict.fromkeys([*harnesses.ANSWERS, *SIGNED_ANSWERS, Layout(("question_id", "answer"))], "answers"),
    **dict.fromkeys([*harnesses.QUESTIONS, *OWN_QUESTIONS], "questions"),
}


@dataclass
class Roles:
    verdicts: list[Path]
    questions: Path | None
    human_labels: Path | None
    answers: dict[str, Path] = field(default_factory=dict)


def recognise(files: Sequence[Path]) -> Roles:
    found: dict[str, list[Path]] = defaultdict(list)
    named: dict[Path, list[str]] = {}  # the systems that a file itself names
    for path in files:
        role, held = _read(path)
        found[role].append(path)
        named[path] = _names(held)
        if "pairwise_questions" in held:
            found["with questions"].append(path)
    if not found["verdicts"] and not found["questions"]:  # AlpacaEval has no file of questions
        found["questions"] = found["with questions"][:1]
    for role in ("questions", "human_labels"):
        if len(found[role]) > 1:
            raise InputError(f"{found[role][0]} and {found[role][1]} both hold {role}. Give only one.")
    questions, human_labels = (next(iter(found[role]), None) for role in ("questions", "human_labels"))
    roles = Roles(found["verdicts"], questions, human_labels)
    judged = {system for path in roles.verdicts for system in named[path]}
    for path in found["answers"]:
        for system in _systems(path, named[path], judged):
            if (other := roles.answers.setdefault(system, path)) != path:
                raise InputError(f"{other} and {path} both hold the answers of {system!r}. Give only one.")
    for path in roles.verdicts:
        _require_names(path, named[path], roles.answers)
    return roles


def _read(path: Path) -> tuple[str, Tables]:
    if labels.is_winner_list(path):
        return "human_labels", {}
    try:
        table = read_table(path, *LAYOUTS)
    except MissingColumnError as error:
        if error.is_near:
            raise
        raise InputError(
            f"{path}: is in no layout that Asch knows. It reads the files of {harnesses.NAMES}, "
            f"and any verdicts with {OWN_COLUMNS}."
        ) from error
    if table.layout in REFUSED:
        raise InputError(f"{path}: {REFUSED[table.layout]}")
    role = LAYOUTS[table.layout]
    if "text" in table.cells and path.name.lower().startswith("answer"):
        role = "answers"
    read = (VERDICTS | harnesses.ANSWERS).get(table.layout)
    return role, read(table) if read else {}


def _names(tables: Tables) -> list[str]:
    if "verdicts" in tables:
        return sorted({*tables["verdicts"]["first_system"], *tables["verdicts"]["second_system"]})
    return sorted(tables["system_answers"]["system"].dropna().unique()) if tables else []


def _systems(path: Path, written: list[str], judged: Collection[str]) -> list[str]:
    """FastChat and FairEval call a system by its file's name, and the others by a name in the file."""
    if len(written) > 1:
        return written
    stem = composed(path.stem)
    names = [*written, stem.removeprefix("answer_") or stem, stem]
    return [next((name for name in names if name in judged), names[0])]


def _require_names(path: Path, systems: list[str], answered: Collection[str]) -> None:
    """To guess which answers a review was shown first could turn every win into a loss."""
    is_unnamed = tuple(systems) == faireval.UNNAMED and not faireval.system_names(path, answered)
    if is_unnamed and answered and not set(systems) <= set(answered):
        raise InputError(
            f"{path}: does not say which of {', '.join(answered)} was the first answer. "
            f"Name it as FairEval does, {faireval.NAME_FORM}, or leave the answers out."
        )
