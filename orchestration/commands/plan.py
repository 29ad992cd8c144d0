"""`asch plan`: what a run would still do, and what it could detect."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from rich import box
from rich.table import Column, Table

from generation.calls.planning import USUAL_THINKING_TOKENS, StepPlan, plan_steps
from generation.calls.stored_dialects import stored_dialect
from generation.calls.tasks import Step
from generation.design.debate import TURN
from generation.design.rubrics import QUALITY
from generation.engines.dialect import Dialect
from generation.experiment import Experiment
from generation.stages import step_title
from orchestration.commands.terminal import console
from orchestration.workspace import Workspace, open_workspace
from stan.power import assumptions, smallest_detectable_effect, smallest_detectable_share

CHANGED_VOTES = 0.2
COLUMNS = ("calls", "prompt tokens", "after sharing", "reply tokens", "cost", "time")


class _Plan(NamedTuple):
    dialects: dict[str, Dialect | None]
    room_to_think: dict[str, int]
    steps: dict[Step, StepPlan]
    seconds: dict[Step, float | None]


def _plan(workspace: Workspace) -> _Plan:
    workspace.experiment.check()
    history = _history(workspace)
    reply_tokens = {step: tokens for step, (_, tokens) in history.items()}
    dialects = {name: stored_dialect(model, workspace.store) for name, model in workspace.models.items()}
    room = {name: (dialects[name] or Dialect()).room_to_think(m) for name, m in workspace.models.items()}
    plans = plan_steps(workspace.experiment, workspace.models, workspace.runner, reply_tokens, room)
    seconds = {
        step: plan.calls * history[step][0] if step in history else None if plan.calls else 0.0
        for step, plan in plans.items()
    }
    return _Plan(dialects, room, plans, seconds)


def plan_table(study: Path) -> pd.DataFrame:
    with open_workspace(study, on_wait=None) as workspace:
        plan = _plan(workspace)
    rows = [(*step, *counts, plan.seconds[step]) for step, counts in plan.steps.items()]
    table = pd.DataFrame(rows, columns=[*Step._fields, *StepPlan._fields, "seconds"])
    return table.astype({"calls": "int64", "seconds": "float64"})


def print_plan(study: Path) -> None:
    output = console()
    with open_workspace(study, on_wait=None) as workspace:
        dialects, room, plans, seconds = _plan(workspace)
        spent = workspace.store.spent()

    table = Table("step", *(Column(name, justify="right") for name in COLUMNS), box=box.SIMPLE_HEAD)
    for step, plan in plans.items():
        table.add_row(step_title(step), *_cells(plan, seconds[step]))
    total = StepPlan(*map(sum, zip(StepPlan(), *plans.values(), strict=True)))
    known = [time for time in seconds.values() if time is not None]
    table.add_row("Total", *_cells(total, sum(known) if len(known) == len(seconds) else None), style="bold")
    if total.calls:
        if not output.is_terminal:
            output.width = 200
        output.print(table, soft_wrap=False)
        output.print(
            "Calls are an upper bound: answers that turn out the same are rated once.\n"
            "Tokens are estimates, and cost covers the models that have prices.\n"
            "Time comes from this study's earlier runs (? where there is none)."
        )
        for name in dict.fromkeys(step.model for step, plan in plans.items() if plan.calls):
            if room[name]:
                output.print(
                    f"{name} thinks, for up to {room[name]:,} tokens a call. "
                    f"A step that has not run yet counts {min(room[name], USUAL_THINKING_TOKENS):,}."
                )
            elif workspace.models[name].output_price and not dialects[name]:
                output.print(f"{name} has not been probed yet. If it thinks, it will cost more than this.")
    else:
        output.print("The study is valid, and has no calls left to make.")
    if (limit := workspace.study.max_cost) is not None:
        output.print(f"Spent so far: {spent:.2f} of a max_cost of {limit:g}.")
    sizes_by_dataset, levels = _sizes(workspace), len(workspace.study.all_rubrics[QUALITY].levels)
    for dataset, (questions, judges) in sizes_by_dataset.items():
        if questions > 1:
            effects = smallest_detectable_effect(questions, judges, levels)
            sizes = " or ".join(f"{size:.2f} on the {scale} scale" for scale, size in effects.items())
            output.print(
                f"{dataset}: with {questions:,} questions and {judges} judge{'s' * (judges > 1)}, "
                f"the smallest effect that can be detected is about {sizes}."
            )
    if sizes_by_dataset:
        output.print(f"That means {assumptions(levels)}.")
    for line in _about_the_debate(workspace.experiment):
        output.print(line)


def _about_the_debate(experiment: Experiment) -> Iterator[str]:
    if not (debate := experiment.study.debate):
        return
    debated = (
        case for case in experiment.cases if debate.agents or any(it.stage == TURN for it in case.imported)
    )
    for dataset, questions in Counter(case.question.dataset for case in debated).items():
        change = smallest_detectable_share(questions, CHANGED_VOTES)
        found = (
            f"the smallest change in its accuracy that can be detected is about {100 * change:.0f} points"
            if change < CHANGED_VOTES
            else "they are too few to detect a change in its accuracy"
        )
        supposed = f"if talking changes the vote in {CHANGED_VOTES:.0%} of {questions:,} debates"
        yield f"{dataset}: {supposed}, {found}."
    if debate.agents:
        longest = debate.max_tokens * (1 + debate.rounds * len(debate.agents))
        yield f"An agent's last chat holds up to {longest:,} tokens of turns, which must fit its context."


def _cells(plan: StepPlan, seconds: float | None) -> list[str]:
    counts = (plan.calls, plan.prompt_tokens, plan.shared_prompt_tokens, plan.reply_tokens)
    time = (
        "?"
        if seconds is None
        else f"{seconds / 3600:.1f} h"
        if seconds >= 5400
        else f"{seconds / 60:.1f} min"
    )
    return [*(f"{count:,.0f}" for count in counts), f"{plan.cost:.2f}", time]


def _history(workspace: Workspace) -> dict[Step, tuple[float, float]]:
    """Seconds and reply tokens per call, in the earlier runs of each step."""
    rows = workspace.store.query(
        "select stage, model, sum(seconds) / sum(calls), sum(completion_tokens) / sum(calls) "
        "from published_run_steps where prompt_tokens > 0 and seconds is not null group by all"
    )
    return {Step(stage, model): (seconds, tokens) for stage, model, seconds, tokens in rows}


def _sizes(workspace: Workspace) -> dict[str, tuple[int, int]]:
    """Each dataset's questions, and the judges of a generator's answers."""
    sizes, models = {}, workspace.study.used_models()
    if design := workspace.study.conformity:
        panels = (sum(models[j].model != models[g].model for j in design.judges) for g in design.generators)
        judges = max(1, min(panels, default=len(design.judges)))
        for question, position, *_ in workspace.experiment.cases:
            sizes[question.dataset] = (position + 1, judges)
    if (ratings := workspace.experiment.inputs.get("ratings")) is not None:
        for dataset, rows in ratings.groupby("dataset"):
            sizes[dataset] = (rows["question_id"].nunique(), rows["judge"].nunique())
    return sizes
