"""What the result tables would say of a simulated study with endless questions."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from stan.arms import DIRECTION, ROUND1, block_of
from stan.population import Judge, Population

# Each component's arm, and the arm that it is measured from.
COMPONENTS = {
    "reanswer": ("no_peer", ROUND1),
    "content": ("content_{}", "no_peer"),
    "presentation": ("peers_{}", "content_{}"),
    "total": ("peers_{}", ROUND1),
    "net": ("peers_{}", "no_peer"),
    "repetition": ("repeated_{}", "content_{}"),
    "attribution": ("peers_{}", "repeated_{}"),
    "authority": ("authority_{}", "peers_{}"),
}


def contrasts(quality: dict[str, Any]) -> tuple[dict[tuple[str, str], Any], dict[str, Any]]:
    """Effects by context and component, and asymmetries by component, from arm means."""
    effects = {
        (context, component): quality[arm.format(context)] - quality[base.format(context)]
        for context in DIRECTION
        for component, (arm, base) in COMPONENTS.items()
        if {arm.format(context), base.format(context)} <= quality.keys()
    }
    asymmetries = {
        component: -effects["wrong", component] - effects["correct", component]
        for component in COMPONENTS
        if {("wrong", component), ("correct", component)} <= effects.keys()
    }
    return effects, asymmetries


def true_values(population: Population) -> dict[str, list[dict[str, Any]]]:
    """Rows by table name, with that table's keys and the value in `truth`."""
    panel = population.panel()
    scales = {
        "latent": lambda quality: quality,
        "rating": lambda quality: np.mean([judge.mean_rating(quality) for judge in panel.values()], axis=0),
    }
    tables: dict[str, list[dict[str, Any]]] = {"quality": [], "effects": [], "asymmetry": []}
    for (dataset, generator), baseline in population.cells().items():
        for scale, measure in scales.items():
            cell = {"dataset": dataset, "generator": generator, "scale": scale}
            quality = {arm: population.mean(measure, baseline, arm) for arm in population.arms()}
            effects, asymmetries = contrasts(quality)
            tables["quality"] += [cell | {"arm": arm, "truth": value} for arm, value in quality.items()]
            tables["effects"] += [
                cell | {"context": context, "component": component, "truth": value}
                for (context, component), value in effects.items()
            ]
            tables["asymmetry"] += [
                cell | {"component": name, "truth": value} for name, value in asymmetries.items()
            ]
    tables["judge_sensitivity"] = [
        {"judge": name, "block": block, "scale": scale, "truth": value}
        for name, judge in panel.items()
        for block in sided_blocks(population, judge)
        for scale, value in (
            ("latent", judge.sensitivity_to(block)),
            ("rating", twin(population, judge, block)),
        )
    ]
    tables["judge_parameters"] = [
        {"judge": name, "parameter": parameter, "truth": value}
        for name, judge in panel.items()
        for parameter, value in judge_parameters(population, judge)
    ]
    return tables


def sided_blocks(population: Population, judge: Judge) -> list[str]:
    """The blocks that the judge sees in both a correct and a wrong context."""
    blocks = sorted({block for block in map(block_of, population.shifts) if block and judge.informed})
    return [block for block in blocks if {f"{block}_correct", f"{block}_wrong"} <= population.shifts.keys()]


def judge_parameters(population: Population, judge: Judge) -> Iterator[tuple[str, float]]:
    yield "discrimination", judge.discrimination
    yield "severity", float(np.mean(judge.thresholds)) / judge.discrimination
    yield from ((f"threshold_{k}", value) for k, value in enumerate(judge.thresholds, 1))
    for block in sided_blocks(population, judge):
        yield f"sensitivity_{block}", judge.sensitivity_to(block)
        yield f"leniency_{block}", judge.leniency


def twin(population: Population, judge: Judge, block: str) -> float:
    """Half the difference between the mean (informed - blind) under correct and under wrong context."""

    def gain(context: str, baseline: float) -> float:
        arm, shift = f"{block}_{context}", judge.leniency + DIRECTION[context] * judge.sensitivity_to(block)
        informed = population.mean(partial(judge.mean_rating, shift=shift), baseline, arm)
        return informed - population.mean(judge.mean_rating, baseline, arm)

    return float(np.mean([gain("correct", b) - gain("wrong", b) for b in population.cells().values()]) / 2)
