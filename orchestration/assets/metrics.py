"""Each dbt model as an asset, with dbt's data tests and the anchor audit as checks."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, build_dbt_asset_specs

from orchestration.assets.common import session_of, table_key, table_result, warning
from orchestration.warehouse.fits import FIT_TABLES
from orchestration.warehouse.metrics import build_metrics, raise_problems
from orchestration.warehouse.project import BUILT_IN, OWN_GROUP, Project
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


class _Translator(DagsterDbtTranslator):
    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        path = Path(dbt_resource_props["original_file_path"])
        if not path.is_relative_to(BUILT_IN):
            return f"dbt_{OWN_GROUP}"
        return f"dbt_{path.parent.name if 'marts' in path.parts else path.parts[2]}"

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        is_raw = dbt_resource_props["resource_type"] == "source"
        return table_key("raw." * is_raw + dbt_resource_props["name"])


def metric_assets(project: Project) -> list[dg.AssetsDefinition]:
    """dbt runs twice, because Stan reads some of its models and others read Stan's results."""
    manifest = project.manifest_json()
    by_name = {
        spec.key.path[-1]: spec
        for spec in build_dbt_asset_specs(manifest=manifest, dagster_dbt_translator=_Translator())
    }
    after = {f"raw.{table}" for table in FIT_TABLES}
    passes: dict[str, dict[str, dg.AssetSpec]] = {"dbt_before_stan": {}, "dbt_after_stan": {}}
    for name, node in project.nodes.items():
        if not node.is_test:
            if node.own_file or after.intersection(node.parents):
                after.add(name)
            spec = by_name[name].replace_attributes(code_version=node.version)
            passes["dbt_after_stan" if name in after else "dbt_before_stan"][name] = spec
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
            results = [table_result(database, name) for name in chosen if name not in problems]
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
