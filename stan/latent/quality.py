"""Each answer's latent quality, and each arm's mean."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stan.arms import ROUND1
from stan.cmdstan import Draws
from stan.latent.design import Design
from stan.latent.grids import Grid
from stan.latent.integration import Integral, batches

UNSEEN_QUESTIONS = 0.5
UNSEEN_CHANGE_SD = 1.5


@dataclass(frozen=True)
class Qualities:
    nodes: np.ndarray
    chosen: np.ndarray  # a node by draw and text
    chances: np.ndarray  # by text and node, over all draws

    def of(self, texts: np.ndarray | slice) -> np.ndarray:
        return self.nodes[self.chosen[:, texts]]


def draw_qualities(grid: Grid, draws: Draws, rng: np.random.Generator, *, priors_only: bool) -> Qualities:
    totals = np.zeros((grid.design.texts, len(grid.answer_nodes())))
    chosen = np.concatenate(
        [
            Integral(grid, batch, priors_only=priors_only).draw_answers(rng, totals)
            for batch in batches(grid, draws)
        ]
    )
    return Qualities(grid.answer_nodes(), chosen, totals / len(chosen))


def answer_table(design: Design, qualities: Qualities) -> pd.DataFrame:
    """Intervals come from the log density, interpolated between nodes: they may lie an sd or more apart."""
    from scipy.interpolate import CubicSpline

    nodes = qualities.nodes
    edges = np.linspace(nodes[0], nodes[-1], 10 * len(nodes))
    width = edges[1] - edges[0]
    interpolate = CubicSpline(nodes, np.eye(len(nodes)))(edges[1:] - width / 2).T
    bounds = []
    for chances in np.array_split(qualities.chances, 1 + len(qualities.chances) // 2000):
        density = np.exp(np.log(np.maximum(chances, 1e-30)) @ interpolate)
        density /= density.sum(1, keepdims=True)
        below = density.cumsum(1) - density
        # The share of each bin that lies under the quantile, summed over bins.
        bounds.append([((p - below) / density).clip(0, 1).sum(1) for p in (0.025, 0.975)])
    low, high = edges[0] + width * np.hstack(bounds)
    texts = design.answers["text"].to_numpy()
    return (
        design.answers[["dataset", "question_id", "generator", "arm"]]
        .reset_index(drop=True)
        .assign(estimate=(qualities.chances @ nodes)[texts], low=low[texts], high=high[texts])
    )


def arm_table(design: Design, qualities: Qualities, rng: np.random.Generator) -> pd.DataFrame:
    """An arm's mean is Round 1's plus its mean change, to which a repeat adds exactly zero.

    Bayesian-bootstrap weights carry the sampling of questions. They cannot imagine a change that
    the sample lacks, so an arm of repeats would be certain to do nothing; half a question that
    changed by an unknown amount covers that. Each draw is used twice, with that change in either
    direction, which leaves every mean where it was.
    """
    count, tables = len(qualities.chosen), []
    cells = dict(list(design.answers.groupby(["dataset", "generator"])))
    for dataset in design.datasets.values():
        weights = rng.exponential(size=(2, count, dataset[0].changed.shape[1]))
        for cell in dataset:
            answers = cells[cell.dataset, cell.generator]
            first = qualities.of(cell.groups[0].texts)
            answered = np.unique(answers["question"])
            baseline = weighted_mean(first[:, answered], weights[..., answered])
            for arm, rows in answers.groupby("arm"):
                questions = rows["question"].to_numpy()
                change = qualities.of(rows["text"].to_numpy()) - first[:, questions]
                repeats = (rows["text_arm"] == ROUND1).mean() * (arm != ROUND1)
                unseen = rng.beta(UNSEEN_QUESTIONS, len(rows), count) * rng.normal(0, UNSEEN_CHANGE_SD, count)
                mean = (
                    baseline
                    + weighted_mean(change, weights[..., questions])
                    + [[repeats], [-repeats]] * unseen
                )
                names = {"dataset": cell.dataset, "generator": cell.generator, "arm": arm}
                draws = {"draw": np.arange(2 * count) + 1, "quality": mean.ravel(), "n": len(rows)}
                tables.append(pd.DataFrame(names | draws))
    return pd.concat(tables, ignore_index=True)


def weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(-1) / weights.sum(-1)
