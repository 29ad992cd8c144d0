"""Long names lose their middle in the summary, as far as they can still be told apart."""

import re
from collections.abc import Callable, Collection
from functools import cache
from itertools import count

from rich.cells import cell_len, set_cell_size

NAME_WIDTH = 32


def shortening(names: Collection[str]) -> Callable[[str], str]:
    """What shortens these names wherever a text has them."""
    long = sorted((name for name in names if cell_len(name) > NAME_WIDTH), key=len, reverse=True)
    if not long:
        return str
    pattern = re.compile("|".join(map(re.escape, long)))

    @cache
    def short(name: str) -> str:
        others = [other for other in names if other != name]
        cuts = (_ends(name, width) for width in count(NAME_WIDTH, 8))
        return next("…".join(ends) for ends in cuts if not any(_fits(other, ends) for other in others))

    return lambda text: pattern.sub(lambda found: short(found[0]), text)


def _ends(name: str, width: int) -> tuple[str, ...]:
    """Names of models tend to differ at either end. A name that fits stays whole."""
    if cell_len(name) <= width:
        return (name,)
    return set_cell_size(name, width // 2 - 1).strip(), set_cell_size(name[::-1], width // 2).strip()[::-1]


def _fits(name: str, ends: tuple[str, ...]) -> bool:
    return len(ends) == 2 and name.startswith(ends[0]) and name.endswith(ends[1])
