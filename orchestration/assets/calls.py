"""The study's inputs, and one asset for each stage and model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import dagster as dg

from generation.calls.tasks import Step
from generation.design.study import Study
from generation.stages import STAGES, step_title
from orchestration.assets.common import session_of
from orchestration.calling import finished_steps, make_calls
from orchestration.warehouse.dbt_graph import StaleError
from orchestration.warehouse.raw_tables import collect

INPUTS = dg.AssetKey(["study", "inputs"])


def step_key(step: Step) -> dg.AssetKey:
    return dg.AssetKey(step)


@dg.asset(key=INPUTS, group_name="study", kinds={"python"}, required_resource_keys={"session"})
def inputs(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    """study.toml with the questions and other files that it names, read and checked."""
    session = session_of(context)
    experiment = session.workspace.experiment
    finished_steps(session.workspace, session.retry_unreadable)
    questions = [question.text for question, _ in experiment.cases]
    excluded = len(experiment.questions) - len(questions)
    questions += [contest.question for contest in experiment.contests]
    metadata: dict[str, Any] = {
        "dagster/row_count": len(questions),
        "excluded": excluded,
        "preview": questions[:5],
    }
    return dg.MaterializeResult(metadata=metadata)


def call_assets(study: Study, steps: Mapping[Step, Sequence[Step]]) -> dg.AssetsDefinition:
    """One operation for all of them, so that a loaded model does all its work before the next is loaded."""
    specs = [
        dg.AssetSpec(
            step_key(step),
            deps=[step_key(earlier) for earlier in steps[step]] or [INPUTS],
            description=f"{step_title(step)}. Only calls that the store lacks are made.",
            group_name="answers" if STAGES[step.stage].writes_text else "judgments",
            kinds={study.model_of(step.model).engine, "duckdb"},
            metadata={"model": study.model_of(step.model).model},
            skippable=True,
        )
        for step in steps
    ]

    @dg.multi_asset(specs=specs, can_subset=True, required_resource_keys={"session"})
    def model_calls(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        session = session_of(context)
        chosen = [step for step in steps if step_key(step) in context.selected_asset_keys]
        left_out = [
            step for step, tally in collect(session.workspace).items() if tally.not_run and step not in chosen
        ]
        usage = make_calls(session.workspace, chosen, session.progress, session.retry_unreadable)
        for step in chosen:
            if earlier := next(
                (it for it in session.workspace.experiment.needs[step] if it in left_out), None
            ):
                raise StaleError(
                    f"{step_title(step)}: done only for the answers that exist so far. "
                    f"Materialise {'/'.join(earlier)}, then this again."
                )
            counts = asdict(usage[step])
            yield dg.MaterializeResult(
                asset_key=step_key(step), metadata={"dagster/row_count": counts.pop("tasks"), **counts}
            )

    return model_calls
