"""Each dbt model as an asset, with dbt's data tests and the anchor audit as checks."""

import textwrap
from collections.abc import Iterator, Mapping

import dagster as dg

from orchestration.assets.common import session_of, table_key, table_results, warning
from orchestration.warehouse.fits import before_fits
from orchestration.warehouse.metrics import build_metrics, raise_problems
from orchestration.warehouse.nodes import Node
from orchestration.warehouse.project import Project
from orchestration.warehouse.raw_tables import require_complete

AUDIT = dg.AssetCheckSpec(
    "judges_pass_the_audit",
    asset=table_key("anchor_audit"),
    description="Every judge counts on the rating and latent scales, except as listed. This stops nothing.",
)
AUDITED = """
select judge, digit_passed,
    format('Counts on {}: {}.', if(passed, 'rating only', 'no scale'), coalesce(reason, digit_reason))
from anchor_audit where anchors_scale
"""


def _model_spec(name: str, node: Node) -> dg.AssetSpec:
    columns = [dg.TableColumn(column, "", meaning) for column, meaning in node.table.columns.items()]
    return dg.AssetSpec(
        table_key(name),
        deps=map(table_key, node.parents),
        description=f"{node.table.description}\n\n{textwrap.indent(node.source, '    ')}",
        group_name=f"dbt_{node.table.group}",
        kinds={"dbt", "duckdb"},
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
        code_version=node.version,
        skippable=True,
    )


def metric_assets(project: Project) -> list[dg.AssetsDefinition]:
    """Two passes, because Stan reads some of the models and others read Stan's results."""
    early = before_fits(project)
    passes: dict[str, dict[str, dg.AssetSpec]] = {"dbt_before_stan": {}, "dbt_after_stan": {}}
    for name, node in project.nodes.items():
        if not node.is_test:
            passes["dbt_before_stan" if name in early else "dbt_after_stan"][name] = _model_spec(name, node)
    # A test of several models belongs to the one that is built last.
    order = [name for models in passes.values() for name in models]
    checked = {
        name: tested[-1]
        for name, node in project.nodes.items()
        if node.is_test and (tested := [model for model in order if model in node.parents])
    }
    return [_dbt_pass(operation, models, checked) for operation, models in passes.items()]


def _dbt_pass(
    operation: str, models: Mapping[str, dg.AssetSpec], checked: Mapping[str, str]
) -> dg.AssetsDefinition:
    tests = {
        name: dg.AssetCheckSpec(name, asset=table_key(model))
        for name, model in checked.items()
        if model in models
    }

    @dg.multi_asset(
        name=operation,
        specs=list(models.values()),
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
            results = table_results(context, database, [name for name in chosen if name not in problems])
            audit = [
                warning(AUDIT, database.connection.execute(AUDITED).fetchall(), "No judge was audited.")
                for name in audited
                if name not in problems
            ]
        yield from results
        yield from audit
        for name in chosen_tests:
            yield dg.AssetCheckResult(
                asset_key=tests[name].asset_key,
                check_name=name,
                passed=name not in problems,
                description=problems.get(name),
            )
        raise_problems(session.workspace.project, problems)

    return build
