"""Run the Stan fits on what dbt prepared, and hand their summaries back to dbt."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from dbt_project.sources import reset_raw_table
from generation.errors import RunError
from orchestration.warehouse.project import Project
from orchestration.warehouse.stamps import FIT_INPUTS
from orchestration.workspace import Workspace
from stan.errors import StanError

if TYPE_CHECKING:
    import pandas as pd

OUTPUTS = {
    "latent": ("latent_draws", "latent_answers", "latent_parameters", "latent_checks"),
    "ranking": ("ranking_parameters",),
}
FIT_TABLES = (*OUTPUTS["latent"], *OUTPUTS["ranking"], "fits")


def before_fits(project: Project) -> list[str]:
    """Asch's models and tests that follow from no fit."""
    after = {f"raw.{table}" for table in FIT_TABLES}
    for name, node in project.nodes.items():
        if node.own_file or after.intersection(node.parents):
            after.add(name)
    return [name for name in project.nodes if name not in after]


def run_fits(workspace: Workspace, note: Callable[[str], None], retry_failed: bool) -> None:
    with workspace.build_database() as database:
        stamps = database.stamps
        if retry_failed and stamps.read().get("raw.fits"):
            failed = database.connection.execute("select fit from raw.fits where not passed").fetchall()
            stamps.clear(f"fit.{name}" for (name,) in failed)
        stale = stamps.stale_fits(workspace)
        if len(stale) == len(FIT_INPUTS):
            stamps.clear(f"fit.{name}" for name in FIT_INPUTS)
            reset_raw_table(database.connection, "fits")
        for name, stamp in stale.items():
            tables = [f"raw.{table}" for table in (*OUTPUTS[name], "fits")]
            stamps.clear([f"fit.{name}", *tables])
            for table in OUTPUTS[name]:
                reset_raw_table(database.connection, table)
            database.connection.execute("delete from raw.fits where fit = ?", [name])
            if workspace.study.fit.enabled and database.row_count(FIT_INPUTS[name]):
                note(f"Fitting the {name} model in Stan")
                rows = database.connection.sql(f"from {FIT_INPUTS[name]} order by all").df()
                for table, frame in _fit(name, stamp, rows, workspace, note).items():
                    database.append_frame(f"raw.{table}", frame)
            stamps.write(
                {table: stamps.of_rows(f"from {table}") for table in tables} | {f"fit.{name}": stamp}
            )


def _fit(
    name: str, stamp: str, rows: "pd.DataFrame", workspace: Workspace, note: Callable[[str], None]
) -> dict[str, "pd.DataFrame"]:
    from orchestration.warehouse.packed_fits import read_packed_fit
    from stan.latent import fit_latent
    from stan.ranking import fit_ranking

    study = workspace.study
    try:
        if name == "latent":
            return fit_latent(rows, seed=study.seed, priors_only=study.fit.priors_only, log=note)
        return fit_ranking(rows, seed=study.seed, log=note)
    except StanError as error:
        if packed := read_packed_fit(workspace.private, stamp, OUTPUTS[name]):
            note(f"{error}\nSo the {name} fit is the one that came with the study, and was not repeated.")
            return packed
        raise RunError(
            f"{error} To publish the rest without Stan, set `enabled = false` under [fit]."
        ) from error
