"""Where a study keeps what only Asch opens. Imports little, so that the servers' commands start quickly."""

from pathlib import Path


def private_folder(study: Path) -> Path:
    folder = study / ".asch"
    folder.mkdir(exist_ok=True)
    return folder
