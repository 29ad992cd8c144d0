"""A rating scale runs from 1 to its number of levels."""

from collections.abc import Sequence

import numpy as np

LEVELS = 5


def require_levels(levels: int) -> None:
    if not 2 <= levels <= 10:
        raise ValueError(f"A rating scale has 2 to 10 levels, not {levels}.")


def thresholds_for(levels: int, thresholds: Sequence[float]) -> np.ndarray:
    """Thresholds that cut the same range into this many levels. The ends reach one gap further."""
    edges = np.pad(np.array(thresholds, float), 1, mode="reflect", reflect_type="odd")
    return np.interp(np.arange(1, levels) * (len(edges) - 1) / levels, np.arange(len(edges)), edges)
