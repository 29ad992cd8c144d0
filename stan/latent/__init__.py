"""The latent model: each answer's quality, apart from each judge's scale and bias."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from stan.cmdstan import thin
from stan.errors import FitError
from stan.fits import Diagnostics, Tables, publish_if_sound
from stan.latent.clustering import find_clusters
from stan.latent.design import BLIND, Design
from stan.latent.judges import check_table, parameter_table
from stan.latent.posterior import draw_parameters
from stan.latent.quality import answer_table, arm_table, draw_qualities
from stan.scale import require_levels
from stan.toolchain import PROGRAMS, executable

QUALITY_DRAWS = 1000


def latent_executable(log: Callable[[str], None]) -> Path:
    return executable(PROGRAMS / "latent.stan", log, tuned=True)


def fit_latent(
    ratings: pd.DataFrame,
    *,
    seed: int,
    priors_only: bool = False,
    log: Callable[[str], None] = lambda _: None,
) -> Tables:
    """Fit the rows of dbt's `int_latent_input`.

    Returns the raw tables by name, or `fits` alone if the fit did not pass.
    """
    program = latent_executable(log)

    def fit(folder: Path, diagnostics: Diagnostics) -> Tables:
        design, rng = Design(usable(ratings)), np.random.default_rng(seed % 2**64)
        draws, grid = draw_parameters(program, design, folder, diagnostics, rng, log, priors_only=priors_only)
        fewer = thin(draws, QUALITY_DRAWS)
        qualities = draw_qualities(grid, fewer, rng, priors_only=priors_only)
        clusters = None if priors_only else find_clusters(grid, fewer)
        return {
            "latent_draws": arm_table(design, qualities, clusters, rng),
            "latent_answers": answer_table(design, qualities),
            "latent_parameters": parameter_table(design, draws, fewer, clusters),
            "latent_checks": check_table(design, fewer, qualities, rng),
        }

    return publish_if_sound("latent", fit)


def usable(ratings: pd.DataFrame) -> pd.DataFrame:
    """Leaves out failed ratings, and informed ones of an arm that shows no block."""
    ratings = ratings[(ratings["mode"] == BLIND) | (ratings["role"] == "block")]
    ratings = ratings.dropna(subset="rating").astype({"rating": int, "direction": float})
    is_anchor = ratings["role"] == "anchor"
    if set(ratings.loc[is_anchor, "direction"]) != {-1, 1}:
        raise FitError("The latent scale needs ratings of both correct and wrong anchors.")
    if is_anchor.all():
        raise FitError("No answer has a rating.")
    require_levels(levels := ratings["levels"].iloc[0])
    if not ratings["rating"].between(1, levels).all():
        raise FitError(f"Some ratings are not on the scale from 1 to {levels}.")
    return ratings
