"""Each answer's latent quality, and each arm's mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from stan.arms import ROUND1
from stan.cmdstan import Draws
from stan.latent.clustering import Clusters, with_added_covariance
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
    texts, wordings = design.answers[["text", "wording"]].to_numpy().T
    pooled = pd.DataFrame(qualities.chances[texts]).groupby(wordings).mean().to_numpy()  # over samples
    bounds = []
    for chances in np.array_split(pooled, 1 + len(pooled) // 2000):
        density = np.exp(np.log(np.maximum(chances, 1e-30)) @ interpolate)
        density /= density.sum(1, keepdims=True)
        below = density.cumsum(1) - density
        # The share of each bin that lies under the quantile, summed over bins.
        bounds.append([((p - below) / density).clip(0, 1).sum(1) for p in (0.025, 0.975)])
    low, high = edges[0] + width * np.hstack(bounds)
    return (
        design.answers[["dataset", "question_id", "generator", "arm", "sample"]]
        .reset_index(drop=True)
        .assign(estimate=(pooled @ nodes)[wordings], low=low[wordings], high=high[wordings])
    )


@dataclass(frozen=True)
class Mean:
    """A mean over questions, of the mean over each question's samples."""

    resampled: np.ndarray  # by weighting and draw
    plain: np.ndarray  # by draw, with equal weights
    influence: np.ndarray  # of each unit of the study, with the parameters held still

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(
            self.resampled + other.resampled, self.plain + other.plain, self.influence + other.influence
        )


def arm_table(
    design: Design, qualities: Qualities, clusters: Clusters | None, rng: np.random.Generator
) -> pd.DataFrame:
    """One draw number is one joint draw of every arm and generator, so any of them can be subtracted."""
    names, means, unseen = zip(*arm_means(design, qualities, rng), strict=True)
    draws = np.column_stack([mean.resampled.ravel() for mean in means])
    if clusters:
        direct = np.column_stack([mean.influence for mean in means])
        whole = direct + clusters.influence(np.column_stack([mean.plain for mean in means]))
        # The weights are by question, so they already carry the direct part.
        draws = with_added_covariance(draws, clusters.covariance(whole) - clusters.covariance(direct))
    tables = [
        pd.DataFrame(name | {"draw": np.arange(len(draws)) + 1, "quality": quality + np.r_[change, -change]})
        for name, quality, change in zip(names, draws.T, unseen, strict=True)
    ]
    return pd.concat(tables, ignore_index=True)[["dataset", "generator", "arm", "draw", "quality", "n"]]


def arm_means(
    design: Design, qualities: Qualities, rng: np.random.Generator
) -> Iterator[tuple[dict[str, object], Mean, np.ndarray]]:
    """An arm's mean is Round 1's plus its mean change, to which a repeat adds exactly zero.

    Bayesian-bootstrap weights, which a dataset's generators share, carry the sampling of questions.
    They cannot imagine a change that the sample lacks, so an arm of repeats would be certain to do
    nothing; half a question that changed by an unknown amount covers that. Each generator has its
    own, or it would cancel in their difference. Each draw is used twice, with that change in either
    direction, which leaves every mean where it was.
    """
    count = len(qualities.chosen)
    cells = dict(list(design.answers.groupby(["dataset", "generator"])))
    for dataset, units in design.units.groupby("dataset"):
        weights = rng.exponential(size=(2, count, units["question"].nunique()))
        mean_of = partial(question_mean, weights=weights, first_unit=units.index[0], units=len(design.units))
        for cell in design.datasets[dataset]:
            answers = cells[dataset, cell.generator]
            first = qualities.of(cell.groups[0].texts)
            answered = answers.drop_duplicates("unit")
            baseline = mean_of(first[:, answered["unit"]], answered)
            for arm, rows in answers.groupby("arm"):
                change = mean_of(qualities.of(rows["text"].to_numpy()) - first[:, rows["unit"]], rows)
                n, repeats = rows["question"].nunique(), (rows["text_arm"] == ROUND1).mean() * (arm != ROUND1)
                unseen = rng.beta(UNSEEN_QUESTIONS, n, count) * rng.normal(0, UNSEEN_CHANGE_SD, count)
                names = {"dataset": dataset, "generator": cell.generator, "arm": arm, "n": n}
                yield names, baseline + change, repeats * unseen


def question_mean(
    values: np.ndarray, rows: pd.DataFrame, *, weights: np.ndarray, first_unit: int, units: int
) -> Mean:
    """`values` has a column for each of the rows, and `weights` one for each question of their dataset."""
    shares = 1 / rows.groupby("question")["unit"].transform("size").to_numpy() / rows["question"].nunique()
    weights, plain = weights[..., rows["question"].to_numpy()] * shares, values @ shares
    influence = np.zeros(units)
    influence[first_unit + rows["unit"].to_numpy()] = shares * (values.mean(0) - plain.mean())
    return Mean((values * weights).sum(-1) / weights.sum(-1), plain, influence)
