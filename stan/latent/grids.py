"""The nodes on which the latent terms are integrated out."""

from dataclasses import dataclass, field, replace

import numpy as np

from stan.cmdstan import Draws
from stan.latent.design import Design

MOST_SHARED = 0.95  # of a judge's error variance; beyond it, ratings are steps that no grid resolves
MOST_TILT = 330  # on the log scale
AXES = ("answer_step", "pair_step", "question_step", "subdivisions", "reach")


def multiples(low: float, high: float, step: float) -> np.ndarray:
    return np.arange(round(low / step), round(high / step) + 1)


@dataclass(frozen=True)
class Grid:
    """Even grids, on which the trapezoid rule converges exponentially for these smooth integrands."""

    design: Design = field(repr=False)
    around: Draws = field(repr=False)  # plausible parameters, which set the grids' ends
    answer_step: float = 0.8  # on the latent scale
    pair_step: float = 0.75  # in standard deviations
    question_step: float = 0.75  # in standard deviations
    subdivisions: int = 1  # of the answer step, for quality as one judge perceives it
    reach: float = 3.5  # standard deviations covered on either side

    def finer(self, *axes: str) -> "Grid":
        changes = {
            "answer_step": self.answer_step * 0.84,
            "pair_step": self.pair_step * 0.84,
            "question_step": self.question_step * 0.84,
            "subdivisions": self.subdivisions + 1,
            "reach": self.reach + 0.5,
        }
        return replace(self, **{axis: changes[axis] for axis in axes})  # type: ignore[arg-type]

    def question_nodes(self) -> np.ndarray:
        reach = self.reach if self.design.has_question_term() else 0
        return multiples(-reach, reach, self.question_step) * self.question_step

    def pair_nodes(self) -> np.ndarray:
        return multiples(-self.reach, self.reach, self.pair_step) * self.pair_step

    def answer_multiples(self) -> np.ndarray:
        terms = ["pair_sd", "answer_sd", *["question_sd"] * self.design.has_question_term()]
        spread = self.reach * np.median(np.sqrt(sum(self.around[term] ** 2 for term in terms)))
        means = self.around["arm_mean"]
        return multiples(np.median(means.min(1)) - spread, np.median(means.max(1)) + spread, self.answer_step)

    def answer_nodes(self) -> np.ndarray:
        return self.answer_multiples() * self.answer_step

    def center_limits(self) -> np.ndarray:
        """A normal centered further out puts its weight on the last node, as one centered here does."""
        return self.answer_nodes()[[0, -1]] + [-2.5, 2.5]

    def perceived_step(self) -> float:
        return self.answer_step / self.subdivisions

    def perceived_multiples(self) -> np.ndarray:
        """The answer grid, and as far past the thresholds as ratings still vary."""
        ends = list(self.answer_nodes()[[0, -1]])
        for judge in self.design.rerating_judges:
            outer = np.median(self.around["thresholds"][:, judge, [0, -1]], axis=0)
            margin = (self.reach - 1) * np.array([-1, 1])
            ends.extend((outer + margin) / np.median(self.around["discrimination"][:, judge]))
        return multiples(min(ends), max(ends), self.perceived_step())

    def perceived_nodes(self) -> np.ndarray:
        return self.perceived_multiples() * self.perceived_step()

    def lattice_steps(self) -> np.ndarray:
        """The positive values of a shared error, whose tails fall by a factor e for each logit."""
        slopes = np.median(self.around["discrimination"], axis=0)[self.design.rerating_judges]
        furthest = 3 * self.reach / slopes.min() if len(slopes) else 0
        return np.arange(1, 2 + furthest // self.perceived_step()) * self.perceived_step()

    def lattice_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """For each answer node and perceived node, the two places in the shared error's distribution
        function whose difference is the chance of going from one to the other. The ends take the tails."""
        steps = len(self.lattice_steps())
        low = self.perceived_multiples() - self.subdivisions * self.answer_multiples()[:, None] + steps
        high = low + 1
        low[:, 0], high[:, -1] = 0, 2 * steps + 1
        return low.clip(0, 2 * steps + 1), high.clip(0, 2 * steps + 1)
