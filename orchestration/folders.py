"""Where a study keeps what only Asch opens. Imports little, so that the servers' commands start quickly."""

import os
from pathlib import Path

from app.own_files import OWN_FILES, refuse_links
from generation.errors import InputError

PRIVATE = ".asch"


def private_folder(study: Path) -> Path:
    """Made if need be, and checked to be safe to write in."""
    if "?" in str(study):
        raise InputError(
            f"DuckDB cannot write to {study}, because of the `?` in that path. Rename the folder."
        )
    folder = study / PRIVATE
    refuse_links([folder, *(study / name for name in OWN_FILES)])
    folder.mkdir(exist_ok=True)
    for parent, folders, files in os.walk(folder):
        refuse_links(Path(parent, name) for name in folders + files)
    return folder
