from pathlib import Path

import numpy as np
import pytest
from scipy.stats import logistic, norm

from stan.cmdstan import pick, supervised_model
from stan.toolchain import executable

LOCATIONS, SHIFTS = np.array([-40, -1.2, 0, 0.7, 3, 40]), np.array([0, 0.6])
CUTS = np.array([-2, -0.5, -0.49, 1.5])
NODES, STEPS = np.linspace(-5, 5, 21), np.arange(1, 121) * 0.2
CENTERS = np.array([0.1, -0.7])


@pytest.fixture(scope="module")
def results():
    data = {
        "R": len(LOCATIONS),
        "N": len(NODES),
        "L": len(STEPS),
        "above": (LOCATIONS[:, None, None] - CUTS[:, None] + SHIFTS).reshape(-1, 8),
        "gaps": np.repeat(np.diff(CUTS), 2),
        "centers": CENTERS,
        "nodes": NODES,
        "sds": [0.6, 0.03],
        "own_scales": [0.5, 1],
        "steps": STEPS,
    }
    with supervised_model(executable(Path(__file__).with_name("functions.stan"), print)) as model:
        fit = model.sample(
            data, chains=1, iter_sampling=1, fixed_param=True, sig_figs=12, show_progress=False
        )
    return pick(fit.stan_variables(), 0)


def test_rating_probabilities_are_differences_of_the_logistic(results):
    bounds = np.array([-np.inf, *CUTS, np.inf])[:, None] - SHIFTS - LOCATIONS[:, None, None]
    expected = np.diff(logistic.cdf(bounds), axis=1).reshape(-1, 10)
    assert np.exp(results["log_probabilities"]) == pytest.approx(expected, abs=1e-10)


def test_a_rating_far_in_the_tail_keeps_its_log_probability(results):
    assert results["log_probabilities"][0, 8] == pytest.approx(-40 - 1.5)
    assert results["log_probabilities"][-1, 0] == pytest.approx(-40 - 2)


def test_normal_weights_are_the_density_times_the_spacing(results):
    assert results["weights"][0] == pytest.approx(0.5 * norm.pdf(NODES, CENTERS[:, None], 0.6), abs=1e-9)


def test_a_narrow_normal_collapses_onto_the_nearest_node(results):
    assert results["weights"][1] @ NODES == pytest.approx([0, -0.5])


def test_a_shared_and_an_own_error_add_up_to_the_logistic(results):
    lattice, points = np.concatenate([-STEPS[::-1], [0], STEPS]), np.linspace(-6, 6, 13)
    for bridge, own_scale in zip(results["bridge"], (0.5, 1), strict=True):
        total = logistic.cdf(points[:, None] - lattice, scale=own_scale) @ np.diff(bridge)
        assert total == pytest.approx(logistic.cdf(points), abs=1e-7)
