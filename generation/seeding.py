"""Randomness that depends only on what it is about, never on the order of the work."""

import hashlib
import json
from collections.abc import Iterable


def seeded_hash(*parts: object) -> int:
    """A 63-bit number that is the same on every machine and in every Python version."""
    digest = hashlib.sha256(json.dumps(parts).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


def seeded_order(items: Iterable[str], *parts: object) -> list[str]:
    """The items, shuffled by a hash of each with `parts`."""
    return sorted(items, key=lambda item: seeded_hash(*parts, item))


def sampling_seed(temperature: float, *parts: object) -> int:
    """A seed that every API accepts. Greedy calls get 0, so that a new study seed does not repeat them."""
    return seeded_hash(*parts) % 2**31 if temperature else 0
