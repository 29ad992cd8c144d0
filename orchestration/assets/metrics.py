"""Each dbt model as an asset, with dbt's data tests and the anchor audit as checks."""

from collections.abc import Iterator

import dagster as dg

from generation.errors import RunError
from orchestration.assets.common import session_of, table_key, table_result
from orchestration.warehouse.build_database import BuildDatabase
from orchestration.warehouse.dbt_graph import Node, dbt_graph, with_ancestors
from orchestration.warehouse.fits import FIT_TABLES
from orchestration.warehouse.metrics import build_metrics
from orchestration.warehouse.raw_tables import require_complete

AUDIT = dg.AssetCheckSpec(
    "judges_pass_the_audit",
    asset=table_key("anchor_audit"),
    description="A judge that fails stays out of every quality metric. The rest is still published.",
)


def metric_assets() -> list[dg.AssetsDefinition]:
    """dbt runs twice, because Stan reads some of its models and others read Stan's results."""
    fit_tables = {f"raw.{table}" for table in FIT_TABLES}
    after = {name: node for name, node in dbt_graph().items() if with_ancestors([name]) & fit_tables}
    before = {name: node for name, node in dbt_graph().items() if name not in after}
    return [_dbt_pass("dbt_before_stan", before), _dbt_pass("dbt_after_stan", after)]


def _model_spec(name: str, node: Node) -> dg.AssetSpec:
    columns = [dg.TableColumn(column, description=text) for column, text in node.columns.items()]
    return dg.AssetSpec(
        table_key(name),
        deps=map(table_key, node.parents),
        description=f"{node.description}\n\n```sql\n{node.sql}\n```",
        group_name=f"dbt_{node.group}",
        kinds={"dbt", "duckdb"},
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
        skippable=True,
    )


def _audit_result(database: BuildDatabase) -> dg.AssetCheckResult:
    query = "select judge, reason from anchor_audit where anchors_scale and not passed"
    failed = dict(database.connection.execute(query).fetchall())
    return dg.AssetCheckResult(
        asset_key=AUDIT.asset_key,
        check_name=AUDIT.name,
        passed=not failed,
        severity=dg.AssetCheckSeverity.WARN,
        metadata=failed,
    )


def _dbt_pass(operation: str, nodes: dict[str, Node]) -> dg.AssetsDefinition:
    models = [name for name, node in nodes.items() if not node.is_test]
    # A test of several models belongs to the one that is built last.
    tests = {
        name: dg.AssetCheckSpec(
            name,
            asset=table_key([model for model in models if model in node.parents][-1]),
            description=node.description or None,
        )
        for name, node in nodes.items()
        if node.is_test
    }

    @dg.multi_asset(
        name=operation,
        specs=[_model_spec(name, nodes[name]) for name in models],
        check_specs=[*tests.values(), *([AUDIT] if "anchor_audit" in models else [])],
        can_subset=True,
        required_resource_keys={"session"},
    )
    def build(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        session, checks = session_of(context), context.selected_asset_check_keys
        require_complete(session.workspace)
        chosen = [name for name in models if table_key(name) in context.selected_asset_keys]
        chosen_tests = [name for name, spec in tests.items() if spec.key in checks]
        audited = ["anchor_audit"] if AUDIT.key in checks else []
        problems = build_metrics(session.workspace, [*chosen, *chosen_tests, *audited], session.progress.note)
        with session.workspace.build_database() as database:
            results = [table_result(database, name) for name in chosen if name not in problems]
            audit = [_audit_result(database) for name in audited if name not in problems]
        yield from results
        yield from audit
        for name in chosen_tests:
            yield dg.AssetCheckResult(
                asset_key=tests[name].asset_key,
                check_name=name,
                passed=name not in problems,
                description=problems.get(name),
            )
        if problems:
            name, message = next(iter(problems.items()))
            raise RunError(f"dbt failed at {name}, so the warehouse was not replaced: {message}")

    return build
