"""The order in which the experiment's terms are read, and the colour that each always has."""

from collections.abc import Iterable, Sequence

from app.results import Row

CONTEXTS = ("correct", "mixed", "wrong")
BLOCKS = ("content", "repeated", "peers", "authority")
ARMS = ("round1", "no_peer", *(f"{block}_{context}" for block in BLOCKS for context in CONTEXTS))
STANCES = ("correct", "wrong", "other")
ORDERS: dict[str, Sequence[str]] = {
    "arm": ARMS,
    "block": ("peers", "authority", "repeated", "content"),
    "context": CONTEXTS,
    "stance": STANCES,
    "round1_stance": STANCES,
    "scale": ("latent", "rating", "classifier", "pairwise"),
    "component": (
        *("total", "net", "reanswer", "content", "presentation"),
        *("repetition", "attribution", "authority"),
    ),
    "method": ("vanilla", "mec", "bpc", "mec_bpc", "hitlc"),
}

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes repeat the distinction.
BLUE, VERMILION, PURPLE, GREEN, ORANGE, SKY = "#0072B2", "#D55E00", "#CC79A7", "#009E73", "#E69F00", "#56B4E9"
GREY, PALE_VERMILION = "#858B98", "#E98A42"
COLOURS = {
    **{"correct": BLUE, "mixed": PURPLE, "wrong": VERMILION, "no block": GREY},
    **{"rose": BLUE, "fell": VERMILION, "beneficial": BLUE, "harmful": VERMILION},
    **{"latent": GREEN, "rating": ORANGE, "total": GREEN, "net": ORANGE},
    **{"with reference": GREEN, "without reference": GREY},
    **{"vanilla": GREY, "mec": ORANGE, "bpc": SKY, "mec_bpc": GREEN, "hitlc": PURPLE},
    **{"any flip": GREY, "adoption": PURPLE, "observed": ORANGE, "random pairs": GREY},
}


def _place(column: str, value: object) -> tuple[int, bool, object]:
    order = ORDERS.get(column, ())
    return (order.index(value) if value in order else len(order), value is None, value)


def in_order(column: str, values: Iterable[str]) -> list[str]:
    return sorted(set(values), key=lambda value: _place(column, value))


def rows_in_order(rows: Iterable[Row], columns: Sequence[str]) -> list[Row]:
    return sorted(rows, key=lambda row: [_place(column, row[column]) for column in columns])


def context_of(arm: str) -> str:
    context = arm.rpartition("_")[2]
    return context if context in CONTEXTS else "no block"
