import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from stan.power import smallest_detectable_effect
from stan.simulation import draw_ratings
from stan.truth import true_values
from tests.stan.populations import paper_population


@pytest.mark.parametrize(("questions", "judges", "levels"), [(24, 1, 5), (60, 4, 5), (40, 2, 2), (40, 2, 10)])
def test_an_effect_of_the_stated_size_is_found_four_times_in_five(questions, judges, levels):
    studies, effect = 800, smallest_detectable_effect(questions, judges, levels)
    population = paper_population(
        generators=1, judges=judges, repeat_share=0, shifts={"no_peer": -effect["latent"]}, levels=levels
    )
    ratings = draw_ratings(population, questions * studies, seed=1).dropna(subset="generator")
    means = ratings.groupby(["question_id", "arm"])["rating"].mean().unstack()
    differences = (means["no_peer"] - means["round1"]).to_numpy().reshape(studies, questions)

    assert np.mean(ttest_1samp(differences, 0, axis=1).pvalue < 0.05) == pytest.approx(0.8, abs=0.05)
    on_rating_scale = next(row for row in true_values(population)["effects"] if row["scale"] == "rating")
    assert -on_rating_scale["truth"] == pytest.approx(effect["rating"], rel=0.06)


def test_one_question_detects_nothing():
    assert smallest_detectable_effect(1, 4, 5) == {"rating": math.inf, "latent": math.inf}


def test_planning_loads_no_numerical_library():
    subprocess.run(
        [sys.executable, "-c", "import sys, stan.power; assert 'numpy' not in sys.modules"], check=True
    )
