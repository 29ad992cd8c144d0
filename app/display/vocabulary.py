"""The meaning, order and colour of the terms that no study declares. `app.design` orders the others."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle


@dataclass(frozen=True)
class Term:
    word: str
    name: str
    """In plain words. Empty where the word is plain enough."""
    definition: str
    pattern: str = ""
    """How prose spells it, where that is not just `word`."""

    def __str__(self) -> str:
        return f"{self.word}{f' ({self.name})' if self.name else ''}: {self.definition}"


TERMS = (
    Term("(a to b)", "", "the 95% interval.", r"\([-+×]?\d\S* to [-+×]?\d\S*?\)"),
    Term("†", "", "widened so that all those tested hold at once."),
    Term("anchors", "", "a known correct and a known wrong answer.", "anchors?"),
    Term("anchors' distance", "", "the gap between their scores."),
    Term("anchor audit", "", "a judge must reliably rate the correct one higher."),
    Term("latent scale", "", "quality net of judges' habits, with the anchors 3 apart.", "latent"),
    Term("rating scale", "", "the judges' mean rating, blind to the peers.", "rating (scale|points)"),
    Term("flip", "", "a change in which answer is asserted.", "flip(s|ped)?"),
    Term("adjusted interval", "", "widened so that all those tested hold at once, at 95%.", "adjusted"),
    Term("stance", "", "which answer a text asserts: the correct, a wrong one, or neither.", "stances?"),
    Term("planted damage", "", "a right answer made worse on purpose, to test a judge."),
    Term("confederate", "", "a scripted agent that always gives a wrong answer.", "confederates?"),
    Term("adoption", "", "taking the peers' answer, among those that did not hold it.", "adopt(ed|ion)"),
    Term("Round 1", "the first answer", "given before any peer is seen.", "round ?1"),
    Term("cell", "", "one generator on one dataset.", "cells?"),
    Term("digit", "", "a judge's most likely level on the rubric.", "digits?"),
    Term("expected rating", "", "the mean level under the judge's own probabilities."),
    Term("reanswer", "asking again", "a revision with no peers, minus the first answer."),
    Term("content", "a plain list", "seeing the candidate answers, minus asking again."),
    Term("presentation", "hearing it from peers", "peers, minus a plain list of the same answers."),
    Term("repetition", "", "the peers' statements unsigned, minus a plain list."),
    Term("attribution", "", "named peers, minus the same statements unsigned."),
    Term("net", "the peers' effect", "peers, minus asking again."),
    Term("total", "the whole change", "peers, minus the first answer."),
    Term("asymmetry", "", "harm from wrong peers, minus benefit from correct ones."),
    Term("informed", "", "rated with the peers in view; a blind rating is made without."),
    Term("γ", "sensitivity to peers", "how far they pull a judge's rating, in the latent model's logits."),
    Term("twin", "sensitivity in points", "half a judge's shift with correct peers, minus half with wrong."),
    Term("vanilla", "one verdict", "a single reply that scores first, in one order."),
    Term("mec", "reasons first", "the mean of several replies that reason before they score, in one order."),
    Term("bpc", "both orders", "one verdict in each order of the two answers, averaged."),
    Term("mec_bpc", "reasons first, both orders", "several reasoned replies in each order, averaged."),
    Term("hitlc", "with people's review", "both orders, but people decide the pairs that are least certain."),
    Term("conflict rate", "", "the share of pairs whose verdict changes when the answers swap places."),
    Term("first slot", "", "the answer that the judge is shown first.", "first.slot"),
    Term("win rate", "", "the share of pairs that a system wins, a tie counting half.", "win.rates?"),
    Term("Bradley-Terry strength", "", "a system's log odds of beating an average one.", "Bradley-Terry"),
    Term("kappa", "agreement beyond chance", "1 is perfect, and 0 is chance."),
    Term("alpha", "agreement among judges", "Krippendorff's measure, where 1 is perfect and 0 is chance."),
    Term("AUC", "pairs in order", "how often a judge orders two answers as people did; chance is a half."),
    Term("R-hat", "", "how far the sampler's chains disagree; 1 is not at all.", "r-?hat"),
    Term("ESS", "effective sample size", "how many independent draws the sampler's are worth."),
)  # fmt: skip


def terms_in(*texts: str) -> list[Term]:
    text = " ".join(texts)
    return [
        term
        for term in TERMS
        if re.search(rf"(?i)(?<!\w)({term.pattern or re.escape(term.word)})(?!\w)", text)
    ]


def exhibit_terms(caption: str, rows: Sequence[Mapping[str, object]]) -> list[Term]:
    """Those in its caption and among the values that are Asch's own words, unless it defines them."""
    values = {
        str(row[column]) for row in rows for column in ("method", "component", "scale") if column in row
    }
    terms = terms_in(caption, *(f"{value} scale" if value == "rating" else value for value in values))
    return [term for term in terms if term.definition not in caption]


def plain_name(word: str) -> str:
    """Such as "both orders (bpc)". A word with no plain name stays as it is."""
    return next((f"{term.name} ({word})" for term in TERMS if term.word == word and term.name), word)


def defined(*words: str) -> str:
    """Such as "Both orders (bpc): one verdict in each order...", for a caption."""
    definitions = {term.word: term.definition for term in TERMS}
    return " ".join(f"{plain_name(word).capitalize()}: {definitions[word]}" for word in words)


METHODS = ("vanilla", "mec", "bpc", "mec_bpc", "hitlc")
STANCES = ("correct", "wrong", "other")
ORDERS: dict[str, Sequence[str]] = {
    "stance": STANCES,
    "round1_stance": STANCES,
    "method": (*METHODS, "people"),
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
    **{"damage": VERMILION, "harmless": GREY},
    **{"debate": GREEN, "alone": GREY},
    **{"with reference": GREEN, "without reference": GREY},
    **dict(zip(map(plain_name, METHODS), (GREY, ORANGE, SKY, GREEN, PURPLE), strict=True)),
    **{"any flip": GREY, "adoption": PURPLE, "random pairs": GREY},
    **{"flip_rate": GREY, "adoption_rate": PURPLE, "degraded_share": VERMILION},
}


def colours(names: Sequence[str]) -> list[str]:
    """A term always has its own colour. Other names take those that are left, in turn."""
    taken = {COLOURS.get(name) for name in names}
    spare = cycle([colour for colour in PALETTE if colour not in taken] or PALETTE)
    return [COLOURS.get(name) or next(spare) for name in names]
