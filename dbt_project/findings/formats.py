"""How a sentence prints numbers and lists."""

from collections.abc import Callable, Iterable
from typing import Any

MOST_LISTED = 6


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def points(share: float) -> str:
    return f"{100 * share:+.1f}"


def signed(value: float) -> str:
    """Only zero is printed as zero."""
    return "0" if value == 0 else f"{value:+.1g}" if abs(value) < 0.005 else f"{value:+.2f}"


def plain(value: float) -> str:
    return f"{value:.4g}"


def number(count: int, noun: str = "") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if noun else f"{count:,}"


def listed(items: Iterable[Any], name: Callable[[Any], str] = str) -> str:
    distinct = sorted(set(map(name, items)))
    more = len(distinct) - MOST_LISTED
    return ", ".join(distinct[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


FORMATS = {style.__name__: style for style in (percent, points, signed, plain, number, listed)}
