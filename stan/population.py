"""An imagined study's generators and judges, and their exact means."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from stan.arms import ROUND1
from stan.scale import LEVELS, require_levels, thresholds_for

Row = Mapping[str, Any]
Tables = Mapping[str, Sequence[Row]]

QUESTION_SD, PAIR_SD, ANSWER_SD = 0.7, 0.5, 0.55
BASELINES = (0.5, 0.2, 0.6, 0.3, 0.4)
SHIFTS = {
    "no_peer": -0.03,
    "content_correct": 0.08,
    "content_mixed": -0.08,
    "content_wrong": -0.25,
    "peers_correct": 0.12,
    "peers_mixed": -0.12,
    "peers_wrong": -0.45,
}


@dataclass(frozen=True)
class Judge:
    discrimination: float
    thresholds: tuple[float, ...]
    sensitivity: float = 0.0  # to peers; to other blocks, half of it
    leniency: float = 0.0
    informed: bool = True  # whether it also rates with the block in view

    def sensitivity_to(self, arm: Row) -> float:
        return self.sensitivity if arm["block"] == "peers" else self.sensitivity / 2

    def shift_under(self, arm: Row) -> float:
        return float(self.leniency + arm["direction"] * self.sensitivity_to(arm))

    def on_scale(self, levels: int) -> "Judge":
        if levels == len(self.thresholds) + 1:
            return self
        return replace(self, thresholds=tuple(thresholds_for(levels, self.thresholds).tolist()))

    def mean_rating(self, quality: np.ndarray, shift: float = 0.0) -> np.ndarray:
        return 1 + expit((self.discrimination * quality + shift)[..., None] - self.thresholds).sum(-1)


# The sensitivities are those that Guerra and Hu report for Mistral, Qwen, Gemma and Llama. The
# discriminations are high enough to pass the anchor audit.
JUDGES = (
    Judge(1.8, (-2.7, -1.2, 0.3, 1.9), 0.637, 0.2),
    Judge(1.7, (-2.2, -0.9, 0.5, 2.1), -0.008, 0.0),
    Judge(2.0, (-2.3, -0.7, 0.8, 2.4), -0.327, -0.1),
    Judge(1.6, (-2.4, -1.0, 0.4, 1.8), -0.237, 0.0),
)

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(32)
WEIGHTS = WEIGHTS / WEIGHTS.sum()
SHARED_TERMS = np.hypot(QUESTION_SD, PAIR_SD) * NODES[:, None]  # question plus question x generator
DEVIATIONS = SHARED_TERMS + ANSWER_SD * NODES  # of a Round 1 answer from its cell's mean


def average(values: np.ndarray) -> float:
    """Over the grid of DEVIATIONS."""
    return float(WEIGHTS @ values @ WEIGHTS)


@cache
def repeat_intercept(share: float, slope: float) -> float:
    if share == 0:
        return -np.inf
    return brentq(lambda intercept: average(expit(intercept + slope * DEVIATIONS)) - share, -40, 40)


@dataclass(frozen=True)
class Cell:
    dataset: str
    generator: str
    baseline: float  # Round 1's mean quality
    susceptibility: float


@dataclass(frozen=True)
class Population:
    """Where `shifts` gives each revision arm's true mean change from Round 1, on the latent scale."""

    design: Tables = field(repr=False)  # the study's rows of `arms` and `contrasts`
    datasets: int = 1
    generators: int = 2
    judges: int | Sequence[Judge] = 3
    shifts: Mapping[str, float] = field(default_factory=SHIFTS.copy)
    baseline: float | None = None  # Round 1's mean; by default each cell has its own
    repeat_share: float = 0.3
    repeat_slope: float = 1.0  # log odds of a repeat for each unit of Round 1 quality
    agreement_slope: float = 0.0  # added to that slope under correct peers, taken off under wrong ones
    shared_error: float = 0.5  # correlation between the errors of one judge's ratings of one text
    missing_share: float = 0.0
    levels: int = LEVELS  # of the rating scale
    susceptibility: Sequence[float] = (1.0,)  # multiplies the shifts, for each generator in turn
    samples: int = 1
    copy_share: float = 0.0  # of later samples, which are the first over again, revisions and all

    def __post_init__(self) -> None:
        require_levels(self.levels)
        if min(self.datasets, self.generators, len(self.panel()), self.samples) < 1:
            raise ValueError("A study needs at least one dataset, generator, judge and sample.")
        if not all(0 <= share < 1 for share in (self.repeat_share, self.shared_error, self.missing_share)):
            raise ValueError("repeat_share, shared_error and missing_share must be at least 0 and under 1.")

    def panel(self) -> dict[str, Judge]:
        judges = (
            [JUDGES[j % len(JUDGES)] for j in range(self.judges)]
            if isinstance(self.judges, int)
            else self.judges
        )
        return {f"judge_{j}": judge.on_scale(self.levels) for j, judge in enumerate(judges, 1)}

    def cells(self) -> list[Cell]:
        return [
            Cell(
                f"dataset_{d + 1}",
                f"generator_{g + 1}",
                BASELINES[(d + g) % len(BASELINES)] if self.baseline is None else self.baseline,
                self.susceptibility[g % len(self.susceptibility)],
            )
            for d in range(self.datasets)
            for g in range(self.generators)
        ]

    @cached_property
    def arm_rows(self) -> dict[str, Row]:
        return {row["arm"]: row for row in self.design["arms"]}

    def arms(self) -> list[str]:
        return [ROUND1, *self.shifts]

    def repeat_chance(self, arm: str, deviation: np.ndarray) -> np.ndarray:
        slope = self.repeat_slope + self.agreement_slope * self.arm_rows[arm]["direction"]
        return expit(repeat_intercept(self.repeat_share, slope) + slope * deviation)

    def shift_when_changed(self, cell: Cell, arm: str) -> float:
        """What the changed answers must move by for the whole arm to move by its shift."""
        replaced = average((1 - self.repeat_chance(arm, DEVIATIONS)) * (DEVIATIONS - SHARED_TERMS))
        return (cell.susceptibility * self.shifts[arm] + replaced) / (1 - self.repeat_share)

    def mean(self, measure: Callable[[np.ndarray], np.ndarray], cell: Cell, arm: str) -> float:
        """The mean of a function of quality over all of an arm's answers."""
        first = measure(cell.baseline + DEVIATIONS)
        if arm == ROUND1:
            return average(first)
        changed = measure(cell.baseline + self.shift_when_changed(cell, arm) + DEVIATIONS) @ WEIGHTS
        repeats = self.repeat_chance(arm, DEVIATIONS)
        return average(repeats * first + (1 - repeats) * changed[:, None])
