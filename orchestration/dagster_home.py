"""The folder where Dagster keeps a study's history, shared by `asch run` and `asch ui`."""

from pathlib import Path

from orchestration.folders import private_folder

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
    home.mkdir(exist_ok=True)
    # Always rewritten: this file can name code to load, and the folder may come from someone else.
    (home / "dagster.yaml").write_text(SETTINGS)
    return home
