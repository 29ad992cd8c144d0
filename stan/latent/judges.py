"""The judges' parameters, and how well the model reproduces their ratings."""

import numpy as np
import pandas as pd

from stan.arms import block_of
from stan.cmdstan import Draws, pick
from stan.fits import summarise
from stan.latent.design import BLIND, Design
from stan.latent.integration import rating_shifts
from stan.latent.quality import Qualities

REPLICATIONS = 500


def parameter_table(design: Design, draws: Draws) -> pd.DataFrame:
    """`n` counts the ratings behind a row, a repeated text's blind rating once."""
    rows = []

    def add(judge: str, parameter: str, block: str | None, values: np.ndarray, n: int) -> None:
        names = {"judge": judge, "parameter": parameter, "block": block}
        rows.append(names | summarise(values) | {"sd": values.std(ddof=1), "n": n})

    for j, judge in enumerate(design.judges):
        own = design.evidence[design.evidence["judge_index"] == j]
        n = len(own) + int(design.anchor_counts[j].sum())
        slope, cuts = draws["discrimination"][:, j], draws["thresholds"][:, j]
        add(judge, "discrimination", None, slope, n)
        add(judge, "severity", None, cuts.mean(1) / slope, n)
        for k in range(design.levels - 1):
            add(judge, f"threshold_{k + 1}", None, cuts[:, k], n)
        informed = own.loc[own["mode"] != BLIND, "arm"]
        for block, arms in informed.groupby(informed.map(block_of)):
            sided = (judge, block) in design.sensitivities
            if sided and arms.nunique() == 1:
                continue  # one context shows only the sum of leniency and sensitivity
            add(
                judge,
                "leniency",
                block,
                draws["leniency"][:, design.leniencies.index((judge, block))],
                len(arms),
            )
            if sided:
                values = draws["sensitivity"][:, design.sensitivities.index((judge, block))]
                add(judge, "sensitivity", block, values, len(arms))
    return pd.DataFrame(rows)[["judge", "parameter", "block", "estimate", "sd", "low", "high", "n"]]


def statistics(ratings: np.ndarray, levels: int) -> dict[str, np.ndarray]:
    shares = {f"share_{rating}": (ratings == rating).mean(-1) for rating in range(1, levels + 1)}
    return {"mean": ratings.mean(-1)} | shares


def check_table(design: Design, draws: Draws, qualities: Qualities, rng: np.random.Generator) -> pd.DataFrame:
    """Each judge's ratings of each arm, beside fresh ratings of the same answers under the model."""
    used = np.linspace(0, len(qualities.chosen) - 1, REPLICATIONS).astype(int)
    draws, chosen = pick(draws, used), qualities.chosen[used]
    shifts, rows = rating_shifts(design, draws), []
    for (judge, arm, mode), rated in design.ratings.groupby(["judge", "arm", "mode"]):
        j, condition = rated[["judge_index", "condition"]].iloc[0]
        location = draws["discrimination"][:, j, None] * qualities.nodes[chosen[:, rated["text"].to_numpy()]]
        location += shifts[:, j, condition, None] + rng.logistic(size=location.shape)
        fresh = sum(
            (location > cut[:, None] for cut in draws["thresholds"][:, j].T), np.ones(location.shape, np.int8)
        )
        replicated = statistics(fresh, design.levels)
        for statistic, seen in statistics(rated["rating"].to_numpy(), design.levels).items():
            names = {"judge": judge, "arm": arm, "mode": mode, "statistic": statistic, "observed": seen}
            rows.append(names | summarise(replicated[statistic]) | {"n": len(rated)})
    return pd.DataFrame(rows)
