"""How small an effect a study of a given size can detect."""

from math import inf, sqrt
from statistics import NormalDist

# Measured on the simulated population with no repeats; tests/stan/test_power.py checks them.
ANSWER_VARIANCE = 0.27  # in rating points squared, between one model's answers to one question
JUDGE_VARIANCE = 0.88  # between judges' ratings of one answer
POINTS_PER_LATENT_UNIT = 0.87

ASSUMPTIONS = (
    "80% power in a two-sided 5% test of one effect, for one dataset and generator, if every answer is "
    "reworded and each judge's ratings have an error of about 0.9 points"
)


def smallest_detectable_effect(questions: int, judges: int) -> dict[str, float]:
    """By scale, under ASSUMPTIONS. `questions` counts those of one dataset.

    An effect is a mean of paired differences. Taking z²/2 off the sample size turns the normal
    formula into the t test's (Guenther, The American Statistician 1981).
    """
    significance, power = NormalDist().inv_cdf(0.975), NormalDist().inv_cdf(0.8)
    size = questions - significance**2 / 2
    if size <= 0 or judges < 1:
        return {"rating": inf, "latent": inf}
    points = (significance + power) * sqrt(2 * (ANSWER_VARIANCE + JUDGE_VARIANCE / judges) / size)
    return {"rating": points, "latent": points / POINTS_PER_LATENT_UNIT}
