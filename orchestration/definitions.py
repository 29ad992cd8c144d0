"""The Dagster graph of a study. `asch run` and the Dagster UI execute the same assets."""

import os
from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from generation.design.study import Study
from generation.design.study_file import read_study
from generation.stages import study_steps
from orchestration.assets import calls, tables
from orchestration.assets.common import Session
from orchestration.assets.metrics import metric_assets
from orchestration.assets.ui_lifetime import interrupt_when_ui_ends
from orchestration.progress import LoggedProgress
from orchestration.warehouse.dbt_graph import StaleError
from orchestration.workspace import open_workspace


def study_assets(study: Study) -> list[dg.AssetsDefinition]:
    steps = study_steps(study)
    return [
        calls.inputs,
        *([calls.call_assets(study, steps)] if steps else []),
        tables.raw_assets([calls.INPUTS, *map(calls.step_key, steps)]),
        *metric_assets(),
        tables.stan_fits,
        tables.warehouse_asset(),
    ]


@dg.definitions
def study_definitions() -> dg.Definitions:
    """For the Dagster UI, which `asch ui` starts with the study's folder in ASCH_STUDY."""
    folder = Path(os.environ["ASCH_STUDY"])
    study = read_study(folder)

    @dg.resource
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        assert context.log
        interrupt_when_ui_ends()
        with open_workspace(folder, on_wait=context.log.info) as workspace:
            if workspace.experiment.needs != study_steps(study):
                raise StaleError("The study's models changed after this run was launched. Launch it again.")
            yield Session(workspace, LoggedProgress(context.log.info))

    # In one process, all steps share one session: one hold on the lock, and one reading of the study.
    return dg.Definitions(
        assets=study_assets(study), resources={"session": session}, executor=dg.in_process_executor
    )
