"""How a sentence prints numbers and lists."""

from collections.abc import Callable, Iterable
from math import exp
from typing import Any

MOST_LISTED = 6


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def whole_percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{100 * share:.0f}%"


def points(share: float) -> str:
    return f"{100 * share:+.1f}"


def signed(value: float) -> str:
    """Only zero is printed as zero."""
    return "0" if value == 0 else f"{value:+.1g}" if abs(value) < 0.005 else f"{value:+.2f}"


def odds_factor(log_odds: float) -> str:
    return f"×{exp(log_odds):.2f}"


def plain(value: float) -> str:
    return f"{value:.4g}"


def number(count: int, noun: str = "") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if noun else f"{count:,}"


def listed(items: Iterable[Any], name: Callable[[Any], str] = str) -> str:
    distinct = sorted(set(map(name, items)))
    more = len(distinct) - MOST_LISTED
    return ", ".join(distinct[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def opening(text: str) -> str:
    """As the start of a sentence. Unlike `capitalize`, it leaves the names in it alone."""
    return text[:1].upper() + text[1:]


FORMATS = {
    style.__name__: style
    for style in (percent, whole_percent, points, signed, odds_factor, plain, number, listed, opening)
}
