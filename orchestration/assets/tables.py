"""The raw tables, the Stan fits and the published warehouse."""

from collections.abc import Iterator, Sequence

import dagster as dg

from dbt_project.sources import raw_descriptions
from generation.experiment import Experiment
from generation.stages import STAGES
from orchestration.assets.calls import INPUTS
from orchestration.assets.common import session_of, table_key, table_results, warning
from orchestration.warehouse import fits
from orchestration.warehouse.metrics import build_metrics, raise_problems
from orchestration.warehouse.project import Project
from orchestration.warehouse.publishing import publish
from orchestration.warehouse.raw_tables import collect, collected_tables, require_complete
from orchestration.warehouse.stamps import FIT_INPUTS, history_stamp

FIT_CHECK = dg.AssetCheckSpec(
    "fits_converged",
    asset=table_key("raw.fits"),
    description="R-hat, effective sample size and divergences. A fit that fails is withheld.",
)
OF_EVERY_STEP = ("prompts", "failures", "probes")


def _raw_spec(table: str, upstream: Sequence[dg.AssetKey], group: str, kind: str) -> dg.AssetSpec:
    description = raw_descriptions()[table]
    return dg.AssetSpec(
        table_key(f"raw.{table}"), deps=upstream, description=description, group_name=group, kinds={kind}
    )


def _givers(experiment: Experiment, table: str) -> list[dg.AssetKey]:
    steps = [step for step in experiment.steps if table in (STAGES[step.stage].table, *OF_EVERY_STEP)]
    is_read = not steps or len(experiment.inputs.get(table, ())) > 0
    return [*map(dg.AssetKey, steps), *[INPUTS] * is_read]


def raw_assets(experiment: Experiment) -> dg.AssetsDefinition:
    specs = [_raw_spec(table, _givers(experiment, table), "raw", "duckdb") for table in collected_tables()]

    @dg.multi_asset(specs=specs, required_resource_keys={"session"})
    def raw_tables(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        workspace = session_of(context).workspace
        collect(workspace)
        require_complete(workspace)
        with workspace.build_database() as database:
            results = table_results(context, database, [f"raw.{table}" for table in collected_tables()])
        yield from results

    return raw_tables


def _fit_inputs(table: str) -> list[dg.AssetKey]:
    """The study, for its seed and [fit], and the input of each fit that writes to this table."""
    names = [name for name, outputs in fits.OUTPUTS.items() if table in outputs] or list(FIT_INPUTS)
    return [INPUTS, *(table_key(FIT_INPUTS[name]) for name in names)]


@dg.multi_asset(
    specs=[_raw_spec(table, _fit_inputs(table), "stan", "stan") for table in fits.FIT_TABLES],
    check_specs=[FIT_CHECK],
    required_resource_keys={"session"},
)
def stan_fits(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
    session = session_of(context)
    require_complete(session.workspace)
    fits.run_fits(session.workspace, session.progress.note, session.retry_unreadable)
    with session.workspace.build_database() as database:
        results = table_results(context, database, [f"raw.{table}" for table in fits.FIT_TABLES])
        outcomes = database.connection.execute("select fit, passed, reason from raw.fits").fetchall()
    yield from results
    yield warning(FIT_CHECK, outcomes, "There is no fit: [fit] turns it off, or there is nothing to fit.")


def warehouse_asset(project: Project) -> dg.AssetsDefinition:
    models = [table_key(name) for name, node in project.nodes.items() if not node.is_test]

    @dg.asset(deps=models, group_name="published", kinds={"duckdb"}, required_resource_keys={"session"})
    def warehouse(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        """warehouse.duckdb, replaced in one step once every data test has passed."""
        session = session_of(context)
        workspace, nodes = session.workspace, session.workspace.project.nodes
        require_complete(workspace)
        # A test of raw tables alone is the check of no model.
        tests = [name for name, it in nodes.items() if it.is_test and nodes.keys().isdisjoint(it.parents)]
        raise_problems(workspace.project, build_metrics(workspace, tests, session.progress.note))
        path = publish(workspace)
        with workspace.build_database() as database:
            database.stamps.write(history_stamp(workspace))
        return dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(path), "bytes": path.stat().st_size}
        )

    return warehouse
