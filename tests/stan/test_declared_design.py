"""A study's own design, from imported ratings through `asch run` to the latent scale."""

import tomllib

from stan.population import JUDGES
from stan.simulation import simulate
from tests.planted import asch, query
from tests.stan.populations import design_of

DESIGN = """
[arms.one_ally]
wrong = 5
correct = 1

[contrasts.ally]
of = "one_ally"
minus = "peers_wrong"

[rubrics.quality]
instruction = "Rate the answer."
levels = ["a", "b", "c", "d", "e", "f", "g"]
"""
SHIFTS = {"peers_wrong": -1.2, "one_ally": -0.2, "peers_correct": 0.2}


def test_a_declared_contrast_and_a_difference_between_generators_are_recovered(tmp_path):
    options = {"judges": 1, "shifts": SHIFTS, "susceptibility": (1, 0), "samples": 2, "copy_share": 0.3}
    ratings, _ = simulate(design_of(**tomllib.loads(DESIGN)), 60, seed=1, levels=7, **options)
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    (tmp_path / "study.toml").write_text(f'{DESIGN}\n[imports]\nratings = "ratings.csv"\n')
    asch("run", tmp_path)

    ally = "estimate, se, n from {} where component = 'ally' and scale = 'latent'"
    found = query(tmp_path, f"select {ally.format('effects')} order by generator")
    found += query(tmp_path, f"select {ally.format('effect_comparisons')}")
    for (estimate, se, n), truth in zip(found, (1, 0, 1), strict=True):
        assert abs(estimate - truth) < 3 * se < 0.9
        assert n == 60

    judge = {row[0]: row[1:] for row in query(tmp_path, "select parameter, low, high from judge_parameters")}
    peers = {"leniency_peers", "sensitivity_peers"}  # one_ally is alone in its family, and gets neither
    assert set(judge) == {"discrimination", "severity", *(f"threshold_{k}" for k in range(1, 7)), *peers}
    low, high = judge["sensitivity_peers"]
    assert 0 < low < JUDGES[0].sensitivity < high
    counts = query(tmp_path, "select sample, count(*) from latent_answers group by all order by all")
    assert counts == [(1, 480), (2, 480)]
