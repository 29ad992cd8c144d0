"""The raw tables, the Stan fits and the published warehouse."""

from collections.abc import Iterator, Sequence

import dagster as dg

from dbt_project.sources import raw_descriptions
from orchestration.assets.common import session_of, table_key, table_result
from orchestration.warehouse import fits
from orchestration.warehouse.dbt_graph import dbt_graph
from orchestration.warehouse.publishing import publish
from orchestration.warehouse.raw_tables import collect, collected_tables, require_complete

FIT_CHECK = dg.AssetCheckSpec(
    "fits_converged", asset=table_key("raw.fits"), description="R-hat, effective sample size and divergences."
)


def _raw_specs(
    tables: Sequence[str], upstream: Sequence[dg.AssetKey], group: str, kind: str
) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            table_key(f"raw.{table}"),
            deps=upstream,
            description=raw_descriptions()[table],
            group_name=group,
            kinds={kind},
        )
        for table in tables
    ]


def raw_assets(upstream: Sequence[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=_raw_specs(collected_tables(), upstream, "raw", "duckdb"), required_resource_keys={"session"}
    )
    def raw_tables(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        workspace = session_of(context).workspace
        collect(workspace)
        require_complete(workspace)
        with workspace.build_database() as database:
            results = [table_result(database, f"raw.{table}") for table in collected_tables()]
        yield from results

    return raw_tables


@dg.multi_asset(
    specs=_raw_specs(fits.FIT_TABLES, [table_key(name) for name in fits.INPUTS.values()], "stan", "stan"),
    check_specs=[FIT_CHECK],
    required_resource_keys={"session"},
)
def stan_fits(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
    session = session_of(context)
    require_complete(session.workspace)
    fits.run_fits(session.workspace, session.progress.note, session.retry_unreadable)
    with session.workspace.build_database() as database:
        results = [table_result(database, f"raw.{table}") for table in fits.FIT_TABLES]
        missed = fits.failed_fits(database)
    yield from results
    # A warning: the fit's estimates are withheld, and the rest is still published.
    yield dg.AssetCheckResult(passed=not missed, severity=dg.AssetCheckSeverity.WARN, metadata=missed)


def warehouse_asset() -> dg.AssetsDefinition:
    models = [table_key(name) for name, node in dbt_graph().items() if not node.is_test]

    @dg.asset(deps=models, group_name="published", kinds={"duckdb"}, required_resource_keys={"session"})
    def warehouse(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        """warehouse.duckdb, replaced in one step once every data test has passed."""
        path = publish(session_of(context).workspace)
        return dg.MaterializeResult(
            metadata={"path": dg.MetadataValue.path(path), "bytes": path.stat().st_size}
        )

    return warehouse
