"""The Dagster graph of a study. `asch run` and the Dagster UI execute the same assets."""

import os
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import dagster as dg

from generation.errors import InputError, RunError
from generation.experiment import Experiment
from orchestration.assets import calls, tables
from orchestration.assets.common import Session
from orchestration.assets.metrics import metric_assets
from orchestration.assets.ui_lifetime import interrupt_when_ui_ends
from orchestration.progress import LoggedProgress
from orchestration.trust.consent import Consent
from orchestration.warehouse.project import Project
from orchestration.warehouse.stamps import StaleError, fingerprint
from orchestration.workspace import open_workspace


def study_assets(experiment: Experiment, project: Project, inputs_version: str) -> list[dg.AssetsDefinition]:
    assets = [
        calls.inputs_asset(inputs_version),
        *([calls.call_assets(experiment)] if experiment.steps else []),
        tables.raw_assets(experiment),
        *metric_assets(project),
        tables.stan_fits,
        tables.warehouse_asset(project),
    ]
    specs = {spec.key: spec for asset in assets for spec in asset.specs}
    steps = set(map(dg.AssetKey, experiment.steps))

    @cache
    def version(key: dg.AssetKey) -> str:
        """Dagster marks only an asset whose own version changed, so each takes in those upstream."""
        upstream = {dep.asset_key for dep in specs[key].deps}
        if key in steps:
            upstream.discard(calls.INPUTS)  # a step's own version holds just the part that reaches it
        return fingerprint(specs[key].code_version, sorted(map(version, upstream & specs.keys())))

    return [
        asset.map_asset_specs(lambda spec: spec.replace_attributes(code_version=version(spec.key)))
        for asset in assets
    ]


def _error_asset(error: Exception) -> dg.AssetsDefinition:
    """In place of the graph. Dagster would show an empty page, and the error only among its settings."""
    description = textwrap.indent(str(error), "    ")  # so that Markdown leaves it as it is

    @dg.asset(
        key=["study", "error_click_to_read"], group_name="study", description=description, kinds={"toml"}
    )
    def error_click_to_read() -> None:
        raise dg.Failure(str(error))

    return error_click_to_read


@dg.definitions
def study_definitions() -> dg.Definitions:
    """For the Dagster UI, which `asch ui` starts with the study's folder in ASCH_STUDY."""
    folder = Path(os.environ["ASCH_STUDY"])
    try:
        experiment, project = Experiment(folder), Project(folder)
        experiment.check()
        Consent(experiment.study, folder).require_own_models()
        assets = study_assets(experiment, project, experiment.fingerprint())
    except (InputError, RunError, OSError) as error:
        return dg.Definitions(assets=[_error_asset(error)])
    graph = (experiment.needs, project.version)

    @dg.resource
    def session(context: dg.InitResourceContext) -> Iterator[Session]:
        assert context.log
        interrupt_when_ui_ends()
        with open_workspace(folder, on_wait=context.log.info) as workspace:
            if (workspace.experiment.needs, workspace.project.version) != graph:
                raise StaleError("The study's models changed after this run was launched. Launch it again.")
            yield Session(workspace, LoggedProgress(context.log.info), in_ui=True)

    # In one process, all steps share one session: one hold on the lock, and one reading of the study.
    return dg.Definitions(assets=assets, resources={"session": session}, executor=dg.in_process_executor)
