"""Where each call lies in the store, so that a lookup takes no longer as the store grows."""

from collections.abc import Collection, Iterable

import numpy as np

LONGEST_GAP = 2000  # rows that are quicker to read through than to skip with another query


class KeyIndex:
    """Sixteen bytes a call, in memory. DuckDB's own index is many times that, and serves one key a query."""

    def __init__(self) -> None:
        self._hashes = self._rows = np.empty(0, np.int64)
        self.next_row = 0

    def add(self, chunks: Iterable[tuple[Collection[str], np.ndarray]]) -> None:
        """Each chunk is some keys and their rows."""
        parts = [np.stack([_hashes(keys), rows]) for keys, rows in chunks if keys]
        if parts:
            hashes, rows = np.concatenate(parts, axis=1)
            order = hashes.argsort()
            places = self._hashes.searchsorted(hashes[order])
            self._hashes = np.insert(self._hashes, places, hashes[order])
            self._rows = np.insert(self._rows, places, rows[order])
            self.next_row = int(rows.max()) + 1

    def spans(self, keys: Collection[str]) -> list[tuple[int, int]]:
        """Ranges of rows, in order, that hold every call with one of these keys, and perhaps others.

        Calls that are wanted together were mostly made together, so the ranges are few.
        """
        wanted = np.sort(_hashes(keys))
        starts, ends = self._hashes.searchsorted(wanted), self._hashes.searchsorted(wanted, "right")
        counts = ends - starts
        rows = np.sort(self._rows[np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())])
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > LONGEST_GAP) + 1)
        return [(int(run[0]), int(run[-1])) for run in runs if len(run)]


def _hashes(keys: Collection[str]) -> np.ndarray:
    return np.fromiter(map(hash, keys), np.int64, len(keys))
