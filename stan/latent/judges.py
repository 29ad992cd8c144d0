"""The judges' parameters, and how well the model reproduces their ratings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stan.cmdstan import Draws, pick
from stan.fits import summarise
from stan.latent.clustering import Clusters
from stan.latent.design import BLIND, Design
from stan.latent.integration import rating_shifts
from stan.latent.quality import Qualities

REPLICATIONS = 500


def parameter_table(design: Design, draws: Draws, fewer: Draws, clusters: Clusters | None) -> pd.DataFrame:
    """`fewer` are the draws behind `clusters`."""
    rows = []
    both = zip(parameters(design, draws), parameters(design, fewer), strict=True)
    for (judge, parameter, family, n, values), (*_, few) in both:
        if clusters:
            values = values.mean() + clusters.stretch(few) * (values - values.mean())
        names = {"judge": judge, "parameter": parameter, "block": family}
        rows.append(names | summarise(values) | {"sd": values.std(ddof=1), "n": n})
    return pd.DataFrame(rows)[["judge", "parameter", "block", "estimate", "sd", "low", "high", "n"]]


def parameters(design: Design, draws: Draws) -> Iterator[tuple[str, str, str | None, int, np.ndarray]]:
    """Judge, name, family, the ratings behind it (a repeated text's blind rating once), and draws."""
    for j, judge in enumerate(design.judges):
        own = design.evidence[design.evidence["judge_index"] == j]
        own = own.drop_duplicates(["wording", "condition"])
        n = len(own) + int(design.anchor_counts[j].sum())
        slope, cuts = draws["discrimination"][:, j], draws["thresholds"][:, j]
        yield judge, "discrimination", None, n, slope
        yield judge, "severity", None, n, cuts.mean(1) / slope
        for k in range(design.levels - 1):
            yield judge, f"threshold_{k + 1}", None, n, cuts[:, k]
        for family, directions in own[own["mode"] != BLIND].groupby("family")["direction"]:
            if directions.any() and directions.nunique() == 1:
                continue  # one direction shows only the sum of leniency and sensitivity
            for name, keys in (("leniency", design.leniencies), ("sensitivity", design.sensitivities)):
                if (judge, family) in keys:
                    yield judge, name, family, len(directions), draws[name][:, keys.index((judge, family))]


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
        texts = rated.drop_duplicates("wording")["text"].to_numpy()  # samples that agree share a rating
        location = draws["discrimination"][:, j, None] * qualities.nodes[chosen[:, texts]]
        location += shifts[:, j, condition, None] + rng.logistic(size=location.shape)
        fresh = sum(
            (location > cut[:, None] for cut in draws["thresholds"][:, j].T), np.ones(location.shape, np.int8)
        )
        replicated = statistics(fresh[:, rated["wording"].factorize()[0]], design.levels)
        for statistic, seen in statistics(rated["rating"].to_numpy(), design.levels).items():
            names = {"judge": judge, "arm": arm, "mode": mode, "statistic": statistic, "observed": seen}
            rows.append(names | summarise(replicated[statistic]) | {"n": len(rated)})
    return pd.DataFrame(rows)
