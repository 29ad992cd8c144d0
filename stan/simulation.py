"""Studies with a known truth, as ratings that Asch can import."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from stan.arms import ANCHOR_QUALITY, ROUND1
from stan.population import ANSWER_SD, PAIR_SD, QUESTION_SD, Cell, Judge, Population, Tables
from stan.truth import true_values

COLUMNS = ["dataset", "question_id", "generator", "arm", "judge", "mode", "rating", "answer", "stance"]
ANCHORS = {"anchor_wrong": -1, "anchor_correct": 1}


def simulate(
    design: Tables, questions: int, seed: int, **options: Any
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Ratings of this many questions in each dataset, and the truth. `options` are `Population`'s."""
    population = Population(design, **options)
    settings = {"questions": questions, "seed": seed, **asdict(population)}
    del settings["design"]
    columns = [*COLUMNS, "sample"] if population.samples > 1 else COLUMNS
    truth = {"settings": settings, **true_values(population)}
    return draw_ratings(population, questions, seed)[columns], truth


def draw_ratings(population: Population, questions: int, seed: int) -> pd.DataFrame:
    """With the columns of an import and of `fit_latent`, and each answer's true `quality`."""
    if questions < 1:
        raise ValueError("A study needs at least one question.")
    rng, parts = np.random.default_rng(seed % 2**64), []
    ids = np.array([f"q{number:0{len(str(questions))}d}" for number in range(1, questions + 1)])
    question_terms: dict[str, np.ndarray] = {}
    for cell in population.cells():
        dataset = cell.dataset
        names = {"dataset": dataset, "question_id": ids, "levels": population.levels}
        if dataset not in question_terms:
            question_terms[dataset] = rng.normal(0, QUESTION_SD, questions)
            parts += [pd.DataFrame(names | rows) for rows in anchor_ratings(population, questions, rng)]
        levels = question_terms[dataset] + rng.normal(0, PAIR_SD, questions)
        first = list(cell_ratings(population, cell, 1, levels, rng))
        parts += [pd.DataFrame(names | rows | {"sample": 1}) for rows in first]
        for sample in range(2, population.samples + 1):
            copied = rng.random(questions) < population.copy_share
            for old, new in zip(first, cell_ratings(population, cell, sample, levels, rng), strict=True):
                either = {column: np.where(copied, old[column], new[column]) for column in new}
                parts.append(pd.DataFrame(names | either | {"sample": sample}))
    ratings = pd.concat(parts, ignore_index=True)
    return ratings[rng.random(len(ratings)) >= population.missing_share].reset_index(drop=True)


def rate(judge: Judge, quality: np.ndarray | float, error: np.ndarray, shift: float = 0.0) -> np.ndarray:
    """`error` is standard normal, and is mapped to the logistic of the same rank."""
    return 1 + np.searchsorted(judge.thresholds, judge.discrimination * quality + shift + logit(ndtr(error)))


def anchor_ratings(
    population: Population, questions: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    for name, judge in population.panel().items():
        for arm, direction in ANCHORS.items():
            quality = direction * ANCHOR_QUALITY
            rating = rate(judge, quality, rng.normal(size=questions))
            yield {
                "arm": arm,
                "text_arm": arm,
                "sample": 1,
                "role": "anchor",
                "direction": direction,
                "judge": name,
                "mode": "blind",
                "rating": rating,
                "quality": quality,
            }


def cell_ratings(
    population: Population, cell: Cell, sample: int, levels: np.ndarray, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    panel, n = population.panel(), len(levels)
    shared_weight, own_weight = np.sqrt([population.shared_error, 1 - population.shared_error])

    def new_texts(shift: float) -> list[np.ndarray]:
        """Quality, length in words, each judge's lasting error, and its error in the blind rating."""
        lasting = shared_weight * rng.normal(size=(len(panel), n))
        quality = cell.baseline + shift + levels + rng.normal(0, ANSWER_SD, n)
        return [
            quality,
            rng.integers(2, 12, n),
            lasting,
            lasting + own_weight * rng.normal(size=lasting.shape),
        ]

    first = new_texts(0)
    for arm in population.arms():
        texts, repeats = first, np.ones(n, bool)
        if arm != ROUND1:
            repeats = rng.random(n) < population.repeat_chance(arm, first[0] - cell.baseline)
            changed = new_texts(population.shift_when_changed(cell, arm))
            texts = [np.where(repeats, old, new) for old, new in zip(first, changed, strict=True)]
        quality, words, lasting, blind_error = texts
        arms, row = population.arms(), population.arm_rows[arm]
        numbers = (sample - 1) * len(arms) + np.where(repeats, 0, arms.index(arm)) + 1
        answers = {column: row[column] for column in ("arm", "role", "family", "direction")} | {
            "generator": cell.generator,
            "text_arm": np.where(repeats, ROUND1, arm),
            "text_number": numbers,
            "quality": quality,
            "answer": [f"Text {number}:{' word' * w}" for number, w in zip(numbers, words, strict=True)],
            "stance": np.select([quality > 0, quality < -0.75], ["correct", "wrong"], "other"),
        }
        for j, (name, judge) in enumerate(panel.items()):
            yield answers | {"judge": name, "mode": "blind", "rating": rate(judge, quality, blind_error[j])}
            if judge.informed and row["role"] == "block":
                shift = judge.shift_under(row)
                rating = rate(judge, quality, lasting[j] + own_weight * rng.normal(size=n), shift)
                yield answers | {"judge": name, "mode": "informed", "rating": rating}
