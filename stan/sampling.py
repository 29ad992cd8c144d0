"""NUTS, extended and retried until its diagnostics pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stan.cmdstan import SAMPLER, Approximation, Draws, Program, pick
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
    metric = program.write({"inv_metric": approximation.covariance})

    def run(starts: list[Draws], **options: Any) -> list[Draws]:
        seeds = [stan_seed(rng) for _ in starts]
        return program.sample(starts, seeds, inv_metric=metric, metric="dense_e", **options)

    for attempt in ATTEMPTS:
        diagnostics.attempts += 1
        latest = run(
            [pick(approximation.draws, chain) for chain in range(CHAINS)],
            iter_warmup=attempt.warmup,
            iter_sampling=1,
            step_size=0.3,
            max_treedepth=int(np.log2(attempt.longest_path)) + 3,
            adapt_delta=attempt.target_acceptance,
            # Without a window, Stan tunes the step size alone and keeps the metric that it is given.
            adapt_init_phase=0,
            adapt_metric_window=0,
            adapt_step_size=0,
        )
        step = float(f"{np.median([chain['stepsize__'] for chain in latest]):.6g}")
        depth = int(np.clip(round(np.log2(attempt.longest_path / step)), 3, 9))
        tuned = {"iter_warmup": 0, "adapt_engaged": False, "step_size": step, "max_treedepth": depth}
        chains, more = [pick(chain, slice(0)) for chain in latest], FIRST_DRAWS
        while True:
            latest = run([pick(chain, -1) for chain in latest], iter_sampling=more, **tuned)
            chains = [joined(parts) for parts in zip(chains, latest, strict=True)]
            diagnose(chains, diagnostics)
            if not diagnostics.faults():
                return joined(chains, approximation.mode)
            if diagnostics.divergences or diagnostics.draws >= CHAINS * MOST_DRAWS:
                break
            more = diagnostics.draws // CHAINS // 3
            log(f"Extending the fit: {diagnostics.faults()}")
        log(f"Attempt {diagnostics.attempts} missed its diagnostics: {diagnostics.faults()}")
    return joined(chains, approximation.mode)


def joined(parts: Sequence[Draws], names: Iterable[str] = ()) -> Draws:
    return {name: np.concatenate([part[name] for part in parts]) for name in names or parts[0]}


def diagnose(chains: list[Draws], diagnostics: Diagnostics) -> None:
    """Rank-normalised split R-hat and bulk ESS, over every parameter."""
    from arviz_stats.base import array_stats

    draws = joined(chains)
    diagnostics.draws, diagnostics.divergences = len(draws["divergent__"]), int(draws["divergent__"].sum())
    columns = [values.reshape(len(values), -1) for name, values in draws.items() if name not in SAMPLER]
    values = np.hstack(columns).T.reshape(-1, len(chains), diagnostics.draws // len(chains))
    diagnostics.max_rhat = float(np.max(array_stats.rhat(values)))
    diagnostics.min_ess = float(np.min(array_stats.ess(values, method="bulk")))
