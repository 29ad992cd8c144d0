"""NUTS, extended and retried until its diagnostics pass."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stan.cmdstan import Approximation, Draws, Program, pick
from stan.fits import Diagnostics

CHAINS = 2
FIRST_DRAWS = 600  # a chain; each extension adds a third as many as there are
MOST_DRAWS = 4000


@dataclass(frozen=True)
class Attempt:
    warmup: int
    target_acceptance: float
    # A trajectory's greatest length in posterior sds. Beyond half an orbit of a normal posterior,
    # further steps buy nothing, so the first attempt stops there.
    longest_path: float


ATTEMPTS = (Attempt(60, 0.8, np.pi), Attempt(150, 0.95, 8), Attempt(300, 0.995, 16))


def stan_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def sample(
    program: Program,
    approximation: Approximation,
    rng: np.random.Generator,
    diagnostics: Diagnostics,
    log: Callable[[str], None],
) -> Draws:
    """The last attempt's draws, chain after chain. `diagnostics` says whether they can be used."""
    program.write("metric.json", {"inv_metric": approximation.covariance})
    for attempt in ATTEMPTS:
        diagnostics.attempts += 1
        starts = [pick(approximation.draws, chain) for chain in range(CHAINS)]
        step, latest = warm_up(program, starts, attempt, rng)
        depth = int(np.clip(round(np.log2(attempt.longest_path / step)), 3, 9))
        chains = [table[:0] for table in latest]
        more = FIRST_DRAWS
        while True:
            starts = [pick(program.parameters(table), -1) for table in latest]
            settings = f"num_warmup=0 num_samples={more} adapt engaged=0"
            latest = run_chains(program, starts, settings, step, depth, rng)
            chains = [pd.concat(parts) for parts in zip(chains, latest, strict=True)]
            diagnose(chains, diagnostics)
            if not diagnostics.faults():
                return program.parameters(pd.concat(chains))
            if diagnostics.divergences or len(chains[0]) >= MOST_DRAWS:
                break
            more = len(chains[0]) // 3
            log(f"Extending the fit: {diagnostics.faults()}")
        log(f"Attempt {diagnostics.attempts} missed its diagnostics: {diagnostics.faults()}")
    return program.parameters(pd.concat(chains))


def warm_up(
    program: Program, starts: list[Draws], attempt: Attempt, rng: np.random.Generator
) -> tuple[float, list[pd.DataFrame]]:
    """Tune the step size alone: without a window, Stan keeps the metric that it is given."""
    settings = (
        f"num_warmup={attempt.warmup} num_samples=1 "
        f"adapt delta={attempt.target_acceptance} init_buffer=0 window=0 term_buffer=0"
    )
    tables = run_chains(program, starts, settings, 0.3, int(np.log2(attempt.longest_path)) + 3, rng)
    return float(np.median([table["stepsize__"].iloc[0] for table in tables])), tables


def run_chains(
    program: Program, starts: list[Draws], settings: str, step: float, depth: int, rng: np.random.Generator
) -> list[pd.DataFrame]:
    method = (
        f"method=sample {settings} algorithm=hmc engine=nuts max_depth={depth} "
        f"metric=dense_e metric_file=metric.json stepsize={step:.6g}"
    )
    program.run(
        [program.command(method, stan_seed(rng), f"chain{i}", start) for i, start in enumerate(starts)]
    )
    return [program.read(f"chain{i}") for i in range(len(starts))]


def diagnose(chains: list[pd.DataFrame], diagnostics: Diagnostics) -> None:
    """Rank-normalised split R-hat and bulk ESS, over every parameter."""
    from arviz_stats.base import array_stats

    names = [name for name in chains[0] if not name.endswith("__")]
    values = np.stack([table[names].to_numpy(float) for table in chains]).transpose(2, 0, 1)
    diagnostics.max_rhat = float(np.max(array_stats.rhat(values)))
    diagnostics.min_ess = float(np.min(array_stats.ess(values, method="bulk")))
    diagnostics.divergences = int(sum(table["divergent__"].sum() for table in chains))
    diagnostics.draws = sum(len(table) for table in chains)
