"""Which files a study names. It reads none as a table, so it needs no pandas."""

import hashlib
from pathlib import Path

from generation.design.study import Study
from generation.design.study_file import STUDY_FILE
from generation.inputs.questions.built_in import BUILT_IN, HUB_FILES, STARTER


def file_digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def named_files(study: Study, folder: Path) -> list[Path]:
    """Every table that the study names, but for its questions."""
    pairwise = study.pairwise
    names = [study.imports.ratings, *study.imports.verdicts, pairwise.questions, pairwise.human_labels]
    names += [study.imports.answers, study.imports.debates]
    names.append(study.conformity.labels if study.conformity else None)
    return [folder / name for name in (*names, *pairwise.answers.values()) if name]


def table_files(study: Study, folder: Path) -> list[Path]:
    """Those, and the questions' files. A data set from the hub is fixed by its revision."""
    questions = study.assessment.questions.values() if study.assessment else ()
    own = [STARTER if name == "starter" else folder / name for name in questions if name not in HUB_FILES]
    return own + named_files(study, folder)


def study_files(study: Study, folder: Path) -> list[Path]:
    """study.toml and every file that it names."""
    questions = study.assessment.questions.values() if study.assessment else ()
    names = [
        STUDY_FILE,
        *(name for name in questions if name not in BUILT_IN),
        *study.prompts.model_dump().values(),
        *(file for _, file in study.further_templates().values()),
    ]
    return [folder / name for name in names if name] + named_files(study, folder)
