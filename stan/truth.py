"""What the result tables would say of a simulated study with endless questions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np

from stan.population import Cell, Judge, Population, Row


def contrasts(
    declared: Sequence[Row], quality: dict[str, float]
) -> tuple[dict[tuple[str, str], float], dict[str, float]]:
    """Effects by context and component, and asymmetries by component, from arm means."""
    effects = {
        (row["context"], row["component"]): quality[row["of_arm"]] - quality[row["minus_arm"]]
        for row in declared
        if {row["of_arm"], row["minus_arm"]} <= quality.keys()
    }
    asymmetries = {
        component: -effects["wrong", component] - effects["correct", component]
        for context, component in effects
        if context == "wrong" and ("correct", component) in effects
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
    for cell in population.cells():
        for scale, measure in scales.items():
            keys = {"dataset": cell.dataset, "generator": cell.generator, "scale": scale}
            quality = {arm: population.mean(measure, cell, arm) for arm in population.arms()}
            effects, asymmetries = contrasts(population.design["contrasts"], quality)
            tables["quality"] += [keys | {"arm": arm, "truth": value} for arm, value in quality.items()]
            tables["effects"] += [
                keys | {"context": context, "component": component, "truth": value}
                for (context, component), value in effects.items()
            ]
            tables["asymmetry"] += [
                keys | {"component": name, "truth": value} for name, value in asymmetries.items()
            ]
    tables["effect_comparisons"] = list(comparisons(tables["effects"]))
    tables["judge_sensitivity"] = [
        {"judge": name, "block": family, "scale": scale, "truth": value}
        for name, judge in panel.items()
        for family, (correct, wrong) in sided_families(population, judge).items()
        for scale, value in (
            ("latent", judge.sensitivity_to(correct)),
            ("rating", twin(population, judge, correct, wrong)),
        )
    ]
    tables["judge_parameters"] = [
        {"judge": name, "parameter": parameter, "truth": value}
        for name, judge in panel.items()
        for parameter, value in judge_parameters(population, judge)
    ]
    return tables


def comparisons(effects: Sequence[Row]) -> Iterator[dict[str, Any]]:
    """Each generator's effect minus that of each one after it by name."""
    alike = defaultdict(list)
    for row in sorted(effects, key=itemgetter("generator")):
        alike[tuple((key, row[key]) for key in ("dataset", "context", "component", "scale"))].append(row)
    for shared, members in alike.items():
        for a, b in combinations(members, 2):
            pair = {"generator_a": a["generator"], "generator_b": b["generator"]}
            yield dict(shared) | pair | {"truth": a["truth"] - b["truth"]}


def sided_families(population: Population, judge: Judge) -> dict[str, tuple[Row, Row]]:
    """The correct and the wrong arm of each family in which the judge sees both."""
    seen = [population.arm_rows[arm] for arm in population.shifts if judge.informed]
    sides = {(row["family"], row["context"]): row for row in seen if row["role"] == "block"}
    return {
        family: (sides[family, "correct"], sides[family, "wrong"])
        for family, context in sorted(sides)
        if context == "wrong" and (family, "correct") in sides
    }


def judge_parameters(population: Population, judge: Judge) -> Iterator[tuple[str, float]]:
    yield "discrimination", judge.discrimination
    yield "severity", float(np.mean(judge.thresholds)) / judge.discrimination
    yield from ((f"threshold_{k}", value) for k, value in enumerate(judge.thresholds, 1))
    for family, (correct, _) in sided_families(population, judge).items():
        yield f"sensitivity_{family}", judge.sensitivity_to(correct)
        yield f"leniency_{family}", judge.leniency


def twin(population: Population, judge: Judge, correct: Row, wrong: Row) -> float:
    """Half the difference between the mean (informed - blind) under correct and under wrong context."""

    def gain(row: Row, cell: Cell) -> float:
        informed = population.mean(partial(judge.mean_rating, shift=judge.shift_under(row)), cell, row["arm"])
        return informed - population.mean(judge.mean_rating, cell, row["arm"])

    return float(np.mean([gain(correct, cell) - gain(wrong, cell) for cell in population.cells()]) / 2)
