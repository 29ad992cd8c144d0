"""The files that a study names besides its questions, read into raw tables."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.files.journal import ANSWER_RATINGS, PAIR_LABELS
from generation.inputs.files.labels import (
    read_app_labels,
    read_app_ratings,
    read_human_labels,
    read_human_ratings,
)
from generation.inputs.files.names import composed
from generation.inputs.files.pairs import written_ids
from generation.inputs.files.ratings import read_ratings
from generation.inputs.pairwise import read_own_pairs, read_pairwise
from generation.seeding import seeded_order
from generation.stages.batch import Contest

Tables = dict[str, pd.DataFrame]


def read_inputs(study: Study, folder: Path, known_models: Collection[str] = ()) -> Tables:
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for read in (_imported_ratings, _pairwise):
        for name, frame in read(study, folder).items():
            parts[name].append(frame)
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    if "models" in tables:
        tables["models"] = tables["models"][
            ~tables["models"]["name"].isin([*study.used_models(), *known_models])
        ]
    if "pairwise_questions" in tables:
        tables["human_labels"] = _human_labels(study, folder, tables)
    if study.conformity or study.imports.ratings:
        tables["human_ratings"] = _human_ratings(study, folder, tables)
    return tables


def contests(study: Study, folder: Path) -> list[Contest]:
    """The sampled questions that the study's own judges are to judge."""
    if not (study.pairwise.judges and study.pairwise.questions):
        return []
    tables = read_own_pairs(study, folder)  # imported verdicts may bring other systems' answers
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    for (question_id, system), answer in _answer_texts(tables).items():
        answers[question_id][system] = answer
    texts = tables["pairwise_questions"].set_index("question_id")["question"]
    # By the ids as they are written: another sample would need other calls.
    ids = written_ids(folder / study.pairwise.questions)
    sample = map(composed, seeded_order(ids, study.seed)[: study.pairwise.limit])
    return [Contest(it, texts[it], answers[it], position) for position, it in enumerate(sample)]


def _answer_texts(tables: Tables) -> dict[tuple[str, str], str]:
    if "system_answers" not in tables:
        return {}
    return tables["system_answers"].set_index(["question_id", "system"])["answer"].to_dict()


def _imported_ratings(study: Study, folder: Path) -> Tables:
    if not study.imports.ratings:
        return {}
    tables = read_ratings(folder / study.imports.ratings, study.all_arms, study.all_rubrics)
    if design := study.assessment:
        comparing = study.conformity.comparison_judges if study.conformity else []
        _refuse_clash(study.imports.ratings, "dataset", set(design.questions), tables["ratings"])
        _refuse_clash(study.imports.ratings, "judge", set(design.judges), tables["ratings"])
        _refuse_clash(study.imports.ratings, "judge", set(comparing), tables["revision_verdicts"])
        del tables["settings"]  # the study names its own stance model
    return tables


def _pairwise(study: Study, folder: Path) -> Tables:
    tables = read_pairwise(study, folder)
    if files := study.imports.verdicts:
        where = files[0] if len(files) == 1 else "A file of imports.verdicts"
        _refuse_clash(where, "judge", set(study.pairwise.judges), tables["verdicts"])
    return tables


def _refuse_clash(file: str, column: str, own_names: set[str], imported: pd.DataFrame) -> None:
    if clashes := own_names & set(imported[column].unique()):
        raise InputError(
            f"{file} has the {column} {min(clashes)!r}, and so does study.toml. "
            "Rename one, so that results made in different ways are not pooled."
        )


def _human_labels(study: Study, folder: Path, tables: Tables) -> pd.DataFrame:
    labels = [read_app_labels(folder / PAIR_LABELS, _answer_texts(tables))]
    if "human_labels" in tables:  # a harness's answer key
        labels.append(tables["human_labels"])
    if study.pairwise.human_labels:
        systems = set(tables["system_answers"]["system"]) if "system_answers" in tables else set()
        if "verdicts" in tables:
            systems |= {*tables["verdicts"]["first_system"], *tables["verdicts"]["second_system"]}
        question_ids = tables["pairwise_questions"]["question_id"].tolist()
        labels.append(read_human_labels(folder / study.pairwise.human_labels, question_ids, sorted(systems)))
    return pd.concat(labels, ignore_index=True)


def _human_ratings(study: Study, folder: Path, tables: Tables) -> pd.DataFrame:
    ratings = [read_app_ratings(folder / ANSWER_RATINGS, study)]
    if study.conformity and study.conformity.labels:
        imported = tables["questions"]["dataset"].unique() if "questions" in tables else ()
        datasets = [*study.conformity.questions, *imported]
        ratings.append(read_human_ratings(folder / study.conformity.labels, study, datasets))
    return pd.concat(ratings, ignore_index=True)
