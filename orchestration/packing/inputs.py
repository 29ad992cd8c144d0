"""The study file and every file that it reads, copied into one folder."""

import re
import shutil
import tomllib
import zipfile
from pathlib import Path
from typing import Any

import tomlkit

from app.own_models import own_files
from generation.design.study_file import STUDY_FILE
from generation.inputs.files.journal import ANSWER_RATINGS, PAIR_LABELS
from generation.inputs.questions.built_in import HUB_FILES, built_in_file
from generation.inputs.study_files import study_files
from orchestration.packing.local_names import LocalNames, is_local
from orchestration.workspace import Workspace

_OF_THE_PACK = ("outside", "tables", "report", "readme.txt", ".asch")
_SAVED_IN = re.compile(rb"<\w+:absPath [^>]*/>")  # Excel records the workbook's folder


def copy_inputs(workspace: Workspace, target: Path, names: LocalNames) -> list[Path]:
    """Returns the files that came from outside the study's folder."""
    folder = workspace.folder
    named = set(study_files(workspace.study, folder)) - {folder / STUDY_FILE}
    own = [*own_files(folder), *filter(Path.exists, (folder / PAIR_LABELS, folder / ANSWER_RATINGS))]
    sources = {path.relative_to(folder).as_posix(): path for path in own}

    def moved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: moved(it) for key, it in value.items()}
        if isinstance(value, list):
            return list(map(moved, value))
        if not (isinstance(value, str) and folder / value in named):
            return value
        stays = not is_local(value) and Path(value).parts[0].lower() not in _OF_THE_PACK
        name = value if stays else names.file(folder / value)
        sources[name] = folder / value
        return name

    # Written anew from its values, since a comment may hold a key or a path.
    tables = tomllib.loads((folder / STUDY_FILE).read_text(encoding="utf-8-sig"))
    tables = {name: table if name == "models" else moved(table) for name, table in tables.items()}
    for model in tables.get("models", {}).values():
        model["model"] = names.model(model["model"])
        model.pop("api_key_env", None)
    for questions in (tables.get(table, {}).get("questions", {}) for table in ("conformity", "debate")):
        for dataset, source in questions.items():
            if source in HUB_FILES:
                questions[dataset] = names.file(Path(f"{source}.parquet"))
                sources[questions[dataset]] = built_in_file(source)
    (target / STUDY_FILE).write_text(tomlkit.dumps(tables), encoding="utf-8")
    for name, path in sources.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (_copy_workbook if name.lower().endswith(".xlsx") else shutil.copyfile)(path, target / name)
    return [path for path in named if not path.resolve().is_relative_to(folder)]


def _copy_workbook(source: Path, target: Path) -> None:
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            content = old.read(member)
            new.writestr(member, _SAVED_IN.sub(b"", content) if member == "xl/workbook.xml" else content)
