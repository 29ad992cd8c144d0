"""The latent model beside the plain Stan program, which has a parameter for every answer.

    python -m benchmarks.latent.direct speed        # effective draws per CPU second
    python -m benchmarks.latent.direct agreement    # posterior means

The plain program is ../shared/latent-model/direct.stan. Both get the same compiler flags.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

from stan.arms import ROUND1
from stan.cmdstan import Draws, Program
from stan.fits import Diagnostics
from stan.latent import fit_latent, latent_executable
from stan.latent.design import Design
from stan.latent.program import SD_FLOOR
from stan.population import Judge
from stan.sampling import diagnose, joined
from stan.simulation import draw_ratings
from stan.toolchain import executable
from tests.stan.populations import paper_population

SOURCE = Path(__file__).parents[3] / "shared/latent-model/direct.stan"
CHAINS = 2
# The judges on which the plain program was first timed.
JUDGES = [
    Judge(slope, tuple(np.array([-2.2, -1.0, 0.2, 1.6]) + severity), sensitivity, leniency)
    for slope, severity, sensitivity, leniency in [
        (1.4, 0.0, -0.008, 0.0),
        (0.9, -0.5, 0.637, 0.2),
        (1.2, 0.3, -0.327, -0.1),
        (1.0, -0.2, -0.237, 0.0),
    ]
]


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(os.times()[:4])


def direct_executable(folder: Path) -> Path:
    text = re.sub(r"#include (\S+)", lambda name: SOURCE.with_name(name[1]).read_text(), SOURCE.read_text())
    (folder / SOURCE.name).write_text(text)
    return executable(folder / SOURCE.name, print, tuned=True)


def fit_direct(ratings: pd.DataFrame, arms: list[str], draws: int) -> tuple[Draws, Diagnostics, float]:
    design = Design(ratings)
    questions, generators, judges = ratings["question_id"].nunique(), len(design.cells), len(design.judges)
    wide = design.ratings.pivot(
        index=["arm", "generator", "question", "mode"], columns="judge", values="rating"
    )
    keys = wide.index.to_frame()
    place = (keys["arm"].map(arms.index), keys["generator"].factorize(sort=True)[0], keys["question"])
    informed = (keys["mode"] == "informed").to_numpy(int)
    data = {
        "Q": questions,
        "G": generators,
        "A": len(arms),
        "J": judges,
        "N": len(wide),
        "sd_floor": SD_FLOOR,
    }
    data |= {
        "anchor_counts": design.anchor_counts.mT,
        "answer": np.ravel_multi_index(place, (len(arms), generators, questions)) + 1,
        "informed": informed,
        "direction": informed * keys["arm"].map(ratings.groupby("arm")["direction"].first()).to_numpy(),
        "rating": wide.to_numpy().T,
    }
    with tempfile.TemporaryDirectory() as folder:
        program, started = Program(direct_executable(Path(folder)), Path(folder), data), cpu_seconds()
        seeds = range(1, CHAINS + 1)
        chains = program.sample([{}] * CHAINS, seeds, inits=0.5, iter_warmup=300, iter_sampling=draws)
        seconds = cpu_seconds() - started
    chains = [{name: values for name, values in chain.items() if not name.endswith("_z")} for chain in chains]
    diagnostics = Diagnostics()
    diagnose(chains, diagnostics)
    return joined(chains), diagnostics, seconds


def speed() -> None:
    population = paper_population(generators=4, judges=JUDGES, repeat_share=0, shared_error=0)
    ratings = draw_ratings(population, 100, seed=0)
    latent_executable(print)
    started = cpu_seconds()
    fit = fit_latent(ratings, seed=0)["fits"].iloc[0]
    seconds = cpu_seconds() - started
    print(
        f"latent, whole fit: {seconds:.1f} CPU s, {fit['min_ess'] / seconds:.2f} a second\n{fit}", flush=True
    )
    _, plain, plain_seconds = fit_direct(ratings, population.arms(), 500)
    print(f"direct: {plain_seconds:.0f} CPU s, {plain.min_ess / plain_seconds:.3f} a second\n{plain}")
    print(f"ratio {fit['min_ess'] / seconds / (plain.min_ess / plain_seconds):.0f}")


def agreement() -> None:
    """Only peer arms are rated informed, since the plain program has one sensitivity for a judge."""
    shifts = {"no_peer": -0.03, "peers_correct": 0.12, "peers_mixed": -0.12, "peers_wrong": -0.45}
    population = paper_population(judges=JUDGES, shifts=shifts, repeat_share=0, shared_error=0)
    ratings, arms = draw_ratings(population, 30, seed=0), population.arms()
    tables = fit_latent(ratings, seed=0)
    plain, diagnostics, _ = fit_direct(ratings, arms, 2000)
    rows = []

    def add(kind: str, estimate: float, sd: float, draws: np.ndarray) -> None:
        error = array_stats.ess(draws.reshape(CHAINS, -1), method="mean") ** -0.5
        gap = abs(estimate - draws.mean()) / draws.std()
        rows.append({"kind": kind, "gap in sd": gap, "sd ratio": sd / draws.std(), "direct's error": error})

    for g, (_, cell) in enumerate(tables["latent_draws"].groupby("generator")):
        means = cell.pivot(index="draw", columns="arm", values="quality")
        for a, arm in enumerate(arms):
            add("arm mean", means[arm].mean(), means[arm].std(), plain["arm_mean"][:, g, a])
            if arm != ROUND1:
                change = means[arm] - means[ROUND1]
                add(
                    "effect",
                    change.mean(),
                    change.std(),
                    plain["arm_mean"][:, g, a] - plain["arm_mean"][:, g, 0],
                )
    plain |= {f"threshold_{k + 1}": plain["cutpoints"][..., k] for k in range(4)}
    plain["severity"] = plain["cutpoints"].mean(-1) / plain["discrimination"]
    for row in tables["latent_parameters"].itertuples():
        judge = list(population.panel()).index(row.judge)
        add(row.parameter.split("_")[0], row.estimate, row.sd, plain[row.parameter][:, judge])
    print(diagnostics)
    print(pd.DataFrame(rows).groupby("kind").agg(["mean", "max"]).round(2).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "agreement"])
    {"speed": speed, "agreement": agreement}[parser.parse_args().measure]()
