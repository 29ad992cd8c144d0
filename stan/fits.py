"""What a fit must show before its estimates are published, and its row in the `fits` table."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stan.errors import FitError, StanError
from stan.toolchain import scratch_folder

RHAT_LIMIT = 1.01
LEAST_ESS = 400

Tables = dict[str, pd.DataFrame]


@dataclass
class Diagnostics:
    """Filled in as a fit goes on, so that a failed one still reports how far it came."""

    max_rhat: float = np.nan
    min_ess: float = np.nan
    divergences: int | None = None
    draws: int = 0
    attempts: int = 0
    quadrature_error: float = np.nan

    def faults(self) -> str:
        """Empty if the draws pass. A missing figure does not."""
        checks = [
            (self.max_rhat < RHAT_LIMIT, f"R-hat is {self.max_rhat:.3f}, not under {RHAT_LIMIT}"),
            (self.min_ess >= LEAST_ESS, f"bulk ESS is {self.min_ess:.0f}, under {LEAST_ESS}"),
            (self.divergences == 0, f"{self.divergences} of its transitions diverged"),
        ]
        return "; ".join(fault for passed, fault in checks if not passed)

    def require_convergence(self) -> None:
        if self.faults():
            raise FitError(f"After {self.attempts} attempts, {self.faults()}.")


def publish_if_sound(name: str, fit: Callable[[Path, Diagnostics], Tables]) -> Tables:
    """Run a fit in a scratch folder. Returns its tables and `fits`, or `fits` alone with the reason."""
    diagnostics, started = Diagnostics(), time.monotonic()
    with scratch_folder() as folder:
        try:
            tables, reason = fit(Path(folder), diagnostics), None
        except FitError as error:
            tables, reason = {}, str(error)
        except MemoryError as error:
            raise StanError(f"The {name} fit ran out of memory. Run again to retry it.") from error
        except (ArithmeticError, ValueError) as error:  # the study's other results still stand
            tables, reason = {}, f"The fit crashed: {error!r}"
    outcome = {"seconds": time.monotonic() - started, "passed": reason is None, "reason": reason}
    return {**tables, "fits": pd.DataFrame([{"fit": name, **asdict(diagnostics), **outcome}])}


def summarise(draws: np.ndarray) -> dict[str, float]:
    """The mean and central 95% interval of one quantity."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return {"estimate": float(draws.mean()), "low": float(low), "high": float(high)}
