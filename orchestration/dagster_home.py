"""The folder where Dagster keeps a study's history, shared by `asch run` and `asch ui`."""

from pathlib import Path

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
    home = study.resolve() / ".asch" / "dagster"
    home.mkdir(parents=True, exist_ok=True)
    # Always rewritten: this file can name code to load, and the folder may come from someone else.
    (home / "dagster.yaml").write_text(SETTINGS)
    return home
