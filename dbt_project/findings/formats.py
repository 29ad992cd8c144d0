"""How a sentence prints numbers and lists."""

from collections.abc import Callable, Iterable, Mapping
from math import exp
from typing import Any

from rich.cells import cell_len, set_cell_size

MOST_LISTED = 6
NAME_WIDTH = 32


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


def short(name: object) -> str:
    """For the summary. Names of models tend to differ at either end."""
    text, half = str(name), NAME_WIDTH // 2
    if cell_len(text) <= NAME_WIDTH:
        return text
    return f"{set_cell_size(text, half - 1).strip()}…{set_cell_size(text[::-1], half).strip()[::-1]}"


def named(pattern: str, row: Mapping[str, object]) -> str:
    """The pattern, with each {column} as its short name."""
    return pattern.format_map(
        {column: short(value) for column, value in row.items() if f"{{{column}}}" in pattern}
    )


def opening(text: str) -> str:
    """As the start of a sentence. Unlike `capitalize`, it leaves the names in it alone."""
    return text[:1].upper() + text[1:]


FORMATS = {
    style.__name__: style
    for style in (
        percent,
        whole_percent,
        points,
        signed,
        odds_factor,
        plain,
        number,
        listed,
        short,
        named,
        opening,
    )
}
