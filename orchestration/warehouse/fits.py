"""Run the Stan fits on what dbt prepared, and hand their summaries back to dbt."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from dbt_project.sources import reset_raw_table
from generation.errors import RunError
from orchestration.fingerprints import code_fingerprint, fingerprint
from orchestration.warehouse.build_database import BuildDatabase
from orchestration.warehouse.dbt_graph import require_fresh
from orchestration.workspace import Workspace
from stan.errors import StanError

if TYPE_CHECKING:
    import pandas as pd

INPUTS = {"latent": "int_latent_input", "ranking": "int_ranking_input"}
OUTPUTS = {
    "latent": ("latent_draws", "latent_answers", "latent_parameters", "latent_checks"),
    "ranking": ("ranking_parameters",),
}
FIT_TABLES = (*OUTPUTS["latent"], *OUTPUTS["ranking"], "fits")


def stale_fits(workspace: Workspace, database: BuildDatabase) -> dict[str, str]:
    """The fits whose input has changed, each with the stamp that it should have."""
    stamps, study = database.stamps(), workspace.study
    require_fresh(stamps, INPUTS.values())
    settings = (study.seed, study.fit.model_dump(), code_fingerprint("stan"))
    wanted = {name: fingerprint(settings, database.content_stamp(table)) for name, table in INPUTS.items()}
    return {name: stamp for name, stamp in wanted.items() if stamps.get(f"fit.{name}") != stamp}


def failed_fits(database: BuildDatabase) -> dict[str, str]:
    """Why each fit that did not pass did not."""
    return dict(database.connection.execute("select fit, reason from raw.fits where not passed").fetchall())


def run_fits(workspace: Workspace, note: Callable[[str], None], retry_failed: bool) -> None:
    with workspace.build_database() as database:
        if retry_failed and database.stamps().get("raw.fits"):
            database.stamp({f"fit.{name}": None for name in failed_fits(database)})
        stale = stale_fits(workspace, database)
        if len(stale) == len(INPUTS):
            database.stamp({f"fit.{name}": None for name in INPUTS})
            reset_raw_table(database.connection, "fits")
        for name, stamp in stale.items():
            tables = [f"raw.{table}" for table in (*OUTPUTS[name], "fits")]
            database.stamp(dict.fromkeys([f"fit.{name}", *tables]))
            for table in OUTPUTS[name]:
                reset_raw_table(database.connection, table)
            database.connection.execute("delete from raw.fits where fit = ?", [name])
            if workspace.study.fit.enabled and database.row_count(INPUTS[name]):
                note(f"Fitting the {name} model in Stan")
                rows = database.connection.sql(f"from {INPUTS[name]} order by all").df()
                for table, frame in _fit(name, rows, workspace, note).items():
                    database.append_frame(table, frame)
            database.stamp(
                {table: database.content_stamp(table) for table in tables} | {f"fit.{name}": stamp}
            )


def _fit(
    name: str, rows: "pd.DataFrame", workspace: Workspace, note: Callable[[str], None]
) -> dict[str, "pd.DataFrame"]:
    from stan.latent import fit_latent
    from stan.ranking import fit_ranking

    study = workspace.study
    try:
        if name == "latent":
            return fit_latent(rows, seed=study.seed, priors_only=study.fit.priors_only, log=note)
        return fit_ranking(rows, seed=study.seed, log=note)
    except StanError as error:
        raise RunError(
            f"{error} To publish the rest without Stan, set `enabled = false` under [fit]."
        ) from error
