"""A logistic regression of shares, with weak normal priors and intervals clustered by question."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, stdtrit

FLAT_PRECISION = 1e-6
# Residuals vanish where the terms foretell every verdict, so their size is pooled with this much variance.
ASSUMED_VARIANCE = 2


class Estimate(NamedTuple):
    value: float
    se: float
    t: float
    influences: np.ndarray  # how far each question moved the value

    def columns(self) -> dict[str, float]:
        margin = self.t * self.se
        return {"estimate": self.value, "low": self.value - margin, "high": self.value + margin}


def critical_t(df: np.ndarray | float) -> np.ndarray:
    """NaN where there are no degrees of freedom."""
    return stdtrit(df, 0.975)


class Regression:
    """`questions` numbers each row's question from 0. A contrast is a weight for each term."""

    def __init__(
        self, terms: sparse.csr_array, shares: np.ndarray, questions: np.ndarray, prior_sd: np.ndarray
    ) -> None:
        self._terms, self._shares, self._questions = terms, shares, questions
        self._precision = prior_sd**-2.0

    def best_se(self, contrast: np.ndarray) -> float:
        """With no prior, even odds and independent rows. It is huge where other terms could do the work."""
        return float(np.sqrt(contrast @ self._best_covariance @ contrast))

    def estimate(self, contrast: np.ndarray) -> Estimate:
        fitted, direction = self._fitted, self._covariance @ contrast
        residuals, pulls = self._shares - fitted, self._terms @ direction
        influences = np.bincount(self._questions, pulls * residuals)
        # A few questions may carry the whole estimate, so they are counted by their weight in it.
        weights = np.bincount(self._questions, pulls**2)
        worth = max(2, weights.sum() ** 2 / (weights @ weights))
        clustered = influences @ influences * worth / (worth - 1) + direction**2 @ self._precision
        dispersion = (residuals @ residuals + ASSUMED_VARIANCE) / (fitted @ (1 - fitted) + ASSUMED_VARIANCE)
        independent = contrast @ direction * min(1, dispersion)
        se = np.sqrt(max(clustered, independent))
        return Estimate(float(contrast @ self._mode), float(se), float(critical_t(worth - 1)), influences)

    def pulls(self, contrast: np.ndarray, terms: sparse.csr_array) -> np.ndarray:
        """Positive for those of these rows where a higher share would raise the contrast."""
        return terms @ (self._covariance @ contrast)

    def _information(self, weights: np.ndarray, precision: np.ndarray) -> np.ndarray:
        return (self._terms.T @ (self._terms * weights[:, None])).toarray() + np.diag(precision)

    def _loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        lead = self._terms @ point
        loss = np.logaddexp(0, lead).sum() - self._shares @ lead + self._precision @ point**2 / 2
        return loss, self._terms.T @ (expit(lead) - self._shares) + self._precision * point

    def _curvature(self, point: np.ndarray) -> np.ndarray:
        fitted = expit(self._terms @ point)
        return self._information(fitted * (1 - fitted), self._precision)

    @cached_property
    def _mode(self) -> np.ndarray:
        """The priors make the loss strictly convex, so there is always one."""
        from scipy.optimize import minimize  # slow to import, and a study without verdicts never needs it

        start = np.zeros(len(self._precision))
        return minimize(self._loss, start, jac=True, hess=self._curvature, method="trust-exact", tol=1e-6).x

    @cached_property
    def _fitted(self) -> np.ndarray:
        return expit(self._terms @ self._mode)

    @cached_property
    def _covariance(self) -> np.ndarray:
        return np.linalg.inv(self._curvature(self._mode))

    @cached_property
    def _best_covariance(self) -> np.ndarray:
        even = np.full(len(self._shares), 1 / 4)
        return np.linalg.inv(self._information(even, np.full(len(self._precision), FLAT_PRECISION)))
