"""Grids just fine enough for the data.

A rule's error is the standard deviation, over draws, of the change in log likelihood under a finer
rule. To first order no posterior mean moves by more than that many of its own standard deviations.
"""

from dataclasses import replace

import numpy as np

from stan.cmdstan import Draws, thin
from stan.latent.grids import AXES, Grid
from stan.latent.integration import log_likelihood

AXIS_TOLERANCE = 0.04
TOLERANCE = 0.15
MOST_REFINEMENTS = 10


def fitted_grid(grid: Grid, draws: Draws, count: int) -> Grid:
    """Center a grid on these draws, then refine each axis until doing so no longer matters."""
    # A normal narrower than half the spacing makes ripples in the likelihood, on which NUTS diverges
    # even where they are too rare to show in the error.
    answer_step = min(grid.answer_step, 2 * float(draws["answer_sd"].min()))
    grid, probes = replace(grid, around=draws, answer_step=answer_step), thin(draws, count)
    for _ in range(MOST_REFINEMENTS):
        current = log_likelihood(grid, probes)
        errors = {axis: np.std(log_likelihood(grid.finer(axis), probes) - current) for axis in AXES}
        # One coarse axis can make another look coarse, so the worst go first.
        limit = max(AXIS_TOLERANCE, max(errors.values()) / 2)
        coarse = [axis for axis, error in errors.items() if not error < limit]
        if not coarse:
            break
        grid = grid.finer(*coarse)
    return grid


def quadrature_error(grid: Grid, draws: Draws, count: int = 64) -> float:
    probes = thin(draws, count)
    finer = replace(grid, around=draws).finer(*AXES).finer(*AXES)
    return float(np.std(log_likelihood(finer, probes) - log_likelihood(grid, probes)))
