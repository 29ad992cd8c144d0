"""Uncertainty for a study with several samples of a question.

The likelihood takes samples to be independent. They are not: they share their question, and where
they repeat a text they share its ratings too. A sample's influence on a posterior mean is the
covariance of that quantity with the sample's log likelihood (the infinitesimal jackknife; Giordano
and Broderick, arXiv 2305.06466). The products of the influences of one question's samples are the
variance that the posterior leaves out.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stan.cmdstan import Draws
from stan.latent.grids import Grid
from stan.latent.integration import Integral, batches

LEAST_VARIANCE_KEPT = 0.5  # with few questions the products are noisy, and may add up to less than zero


@dataclass(frozen=True)
class Clusters:
    questions: np.ndarray  # of each unit, over all datasets
    log_likelihoods: np.ndarray  # by draw and unit

    def influence(self, values: np.ndarray) -> np.ndarray:
        """By unit and quantity, of values by draw and quantity."""
        centered = self.log_likelihoods - self.log_likelihoods.mean(0)
        return centered.T @ (values - values.mean(0)) / (len(values) - 1)

    def covariance(self, influence: np.ndarray) -> np.ndarray:
        """What arises between different samples of one question."""
        of_questions = pd.DataFrame(influence).groupby(self.questions).sum().to_numpy()
        return of_questions.T @ of_questions - influence.T @ influence

    def stretch(self, values: np.ndarray) -> float:
        """The factor, at least 1, by which one quantity's draws lie too close to their mean."""
        missing = self.covariance(self.influence(values[:, None])).item()
        return float(np.sqrt(1 + max(missing, 0) / values.var(ddof=1)))


def find_clusters(grid: Grid, draws: Draws) -> Clusters | None:
    """None where no question has two samples."""
    questions = grid.design.units.groupby(["dataset", "question"]).ngroup()
    if questions.is_unique:
        return None
    parts = [Integral(grid, batch).unit_log_likelihoods() for batch in batches(grid, draws)]
    return Clusters(questions.to_numpy(), np.concatenate(parts))


def with_added_covariance(values: np.ndarray, added: np.ndarray) -> np.ndarray:
    """Draws of several quantities, stretched about their means. What was certain, such as that two
    arms of repeats are equal, stays so."""
    mean = values.mean(0)
    scores, sizes, axes = np.linalg.svd((values - mean) / np.sqrt(len(values)), full_matrices=False)
    varies = sizes > 1e-9 * sizes[0]
    scores, sizes, axes = scores[:, varies], sizes[varies, None], axes[varies]
    gains, directions = np.linalg.eigh((axes / sizes) @ added @ (axes / sizes).T)
    stretch = directions * np.sqrt(np.maximum(1 + gains, LEAST_VARIANCE_KEPT)) @ directions.T
    return mean + np.sqrt(len(values)) * scores @ stretch @ (sizes * axes)
