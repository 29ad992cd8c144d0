"""The folder where Dagster keeps a study's history, shared by `asch run` and `asch ui`."""

import shutil
from pathlib import Path

from filelock import FileLock

from orchestration.trust.folders import private_folder
from orchestration.trust.seals import Seal

SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator
"""


def dagster_home(study: Path) -> Path:
    home = private_folder(study.resolve()) / "dagster"
    with FileLock(home.with_suffix(".lock")):
        # Its settings and records can name code to load, so a history from elsewhere is dropped.
        seal = Seal(home.with_suffix(".seal"))
        if not seal.holds(place := seal.place()):
            if home.exists():
                shutil.rmtree(home)
            seal.write(place)
        home.mkdir(exist_ok=True)
        (home / "dagster.yaml").write_text(SETTINGS)
    return home
