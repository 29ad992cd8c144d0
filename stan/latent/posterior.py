"""From a design to draws of its parameters, on grids that are checked against finer ones."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from stan.cmdstan import Draws, Program, pick
from stan.errors import FitError
from stan.fits import Diagnostics
from stan.latent.accuracy import TOLERANCE, fitted_grid, quadrature_error
from stan.latent.design import Design
from stan.latent.grids import Grid
from stan.latent.program import stan_data, starting_point
from stan.sampling import sample, stan_seed

GRID_ATTEMPTS = 3


def draw_parameters(
    executable: Path,
    design: Design,
    folder: Path,
    diagnostics: Diagnostics,
    rng: np.random.Generator,
    log: Callable[[str], None],
    *,
    priors_only: bool = False,
) -> tuple[Draws, Grid]:
    start = starting_point(design)

    def program_on(grid: Grid) -> Program:
        return Program(executable, folder, stan_data(design, grid, priors_only=priors_only))

    probes = 64 if design.texts < 500 else 16  # a small study's posterior is wide, and cheap to probe
    grid = Grid(design, around=pick(start, None))
    for _ in range(2):  # the first mode is found on a grid that knows nothing of the data
        approximation = program_on(grid).approximate(start, stan_seed(rng))
        start = approximation.mode
        grid = (
            Grid(design, approximation.draws, answer_step=0.2, pair_step=0.3, question_step=0.3)
            if priors_only
            else fitted_grid(grid, approximation.draws, probes)
        )

    for _ in range(GRID_ATTEMPTS):
        log(f"Sampling {len(approximation.covariance)} parameters from {len(design.evidence):,} ratings")
        draws = sample(program_on(grid), approximation, rng, diagnostics, log)
        diagnostics.require_convergence()
        if priors_only:
            return draws, grid
        diagnostics.quadrature_error = quadrature_error(grid, draws)
        if diagnostics.quadrature_error < TOLERANCE:
            return draws, grid
        log(f"Refining the grids: a finer rule differs by {diagnostics.quadrature_error:.2f} sd")
        grid = fitted_grid(grid, draws, count=64)
    raise FitError(
        f"A finer integration rule could move an estimate by {diagnostics.quadrature_error:.2f} of its "
        f"standard deviation; the limit is {TOLERANCE}."
    )
