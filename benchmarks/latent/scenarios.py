"""The simulated studies on which recovery is measured."""

from dataclasses import dataclass, replace

from stan.population import JUDGES, SHIFTS, Judge, Population
from tests.stan.populations import paper_population

# Where nine answers in ten repeat, a mean change of -0.2 takes a fall of 2 in the rest.
RARE_CHANGES = {arm: shift / 2 for arm, shift in SHIFTS.items()} | {"content_wrong": -0.2}
OPPOSITE = {"no_peer": 0.0, "peers_correct": 0.7, "peers_wrong": -0.7}
CLASSIFIER = Judge(2.5, (-2.0, -0.7, 0.7, 2.0), informed=False)
VIOLATIONS = {"shared_error": 0.8, "missing_share": 0.1}
# Two pairs of like generators: a third of their comparisons are truly zero.
RIVALS = {
    "generators": 4,
    "susceptibility": (1, 1, 2, 2),
    "baseline": 0.4,
    "shifts": {"no_peer": -0.1, "peers_correct": 0.15, "peers_wrong": -0.4},
    "judges": [replace(judge, informed=False) for judge in JUDGES[:2]],
}


@dataclass(frozen=True)
class Scenario:
    population: Population
    questions: int
    studies: int


SCENARIOS = {
    "small": Scenario(paper_population(judges=2, repeat_share=0, shared_error=0), 30, 30),
    "medium": Scenario(paper_population(judges=2, repeat_share=0, shared_error=0), 120, 10),
    "half repeat": Scenario(paper_population(judges=2, repeat_share=0.5, **VIOLATIONS), 100, 16),
    "most repeat": Scenario(
        paper_population(judges=2, shifts=RARE_CHANGES, repeat_share=0.9, **VIOLATIONS), 150, 16
    ),
    "opposed selection": Scenario(
        paper_population(judges=1, repeat_share=0.5, repeat_slope=0, agreement_slope=2, **VIOLATIONS), 150, 12
    ),
    "demo": Scenario(
        paper_population(generators=1, judges=[CLASSIFIER], shifts=RARE_CHANGES, repeat_share=0.8), 24, 24
    ),
    "high baseline": Scenario(
        paper_population(judges=2, shifts=OPPOSITE, baseline=1.5, repeat_share=0), 200, 12
    ),
    "rivals": Scenario(paper_population(**RIVALS), 40, 40),
    "rivals, samples": Scenario(paper_population(**RIVALS, samples=3, copy_share=0.6), 30, 40),
}

UNFITTED = {
    "20 questions": Scenario(paper_population(**RIVALS), 20, 200),
    "100 questions": Scenario(paper_population(**RIVALS), 100, 150),
    "80% repeats": Scenario(
        paper_population(**RIVALS | {"susceptibility": (0.5, 0.5, 1, 1)}, repeat_share=0.8), 50, 200
    ),
    "3 samples": Scenario(paper_population(**RIVALS, samples=3, copy_share=0.6), 30, 150),
}
