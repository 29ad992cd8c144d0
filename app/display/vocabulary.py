"""The order and colour of the terms that no study declares. `app.design` orders those that it does."""

from collections.abc import Sequence
from itertools import cycle

STANCES = ("correct", "wrong", "other")
ORDERS: dict[str, Sequence[str]] = {
    "stance": STANCES,
    "round1_stance": STANCES,
    "method": ("vanilla", "mec", "bpc", "mec_bpc", "hitlc", "people"),
}
# A filter opens on the paper's main result, where the study has it.
USUAL = {"arm": "peers_wrong", "block": "peers", "component": "net", "scale": "latent", "measure": "latent"}

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes repeat the distinction.
BLUE, VERMILION, PURPLE, GREEN, ORANGE, SKY = "#0072B2", "#D55E00", "#CC79A7", "#009E73", "#E69F00", "#56B4E9"
GREY, PALE_VERMILION = "#858B98", "#E98A42"
PALETTE = (GREEN, ORANGE, SKY, PURPLE, GREY, BLUE, VERMILION)
COLOURS = {
    **{"correct": BLUE, "mixed": PURPLE, "wrong": VERMILION, "no block": GREY},
    **{"rose": BLUE, "fell": VERMILION, "beneficial": BLUE, "harmful": VERMILION},
    **{"with reference": GREEN, "without reference": GREY},
    **{"vanilla": GREY, "mec": ORANGE, "bpc": SKY, "mec_bpc": GREEN, "hitlc": PURPLE},
    **{"any flip": GREY, "adoption": PURPLE, "random pairs": GREY},
    **{"flip_rate": GREY, "adoption_rate": PURPLE, "degraded_share": VERMILION},
}


def colours(names: Sequence[str]) -> list[str]:
    """A term always has its own colour. Other names take those that are left, in turn."""
    taken = {COLOURS.get(name) for name in names}
    spare = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
    return [COLOURS.get(name) or next(spare) for name in names]
