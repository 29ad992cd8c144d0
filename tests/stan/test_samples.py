"""Several samples of a question, and several generators, in one fit."""

import numpy as np
import pandas as pd
import pytest

from stan.latent.clustering import with_added_covariance
from stan.simulation import draw_ratings
from tests.stan.populations import paper_population
from tests.stan.test_latent import CLASSIFIER, arm_means, passed

SHIFTS = {"peers_correct": 0.2, "peers_wrong": -0.6}


@pytest.fixture(scope="module")
def once_and_copied():
    """A study, and the same study with each answer sampled four times, word for word."""
    ratings = draw_ratings(paper_population(generators=1, judges=1, shifts=SHIFTS), 50, seed=1)
    copies = [ratings.dropna(subset="generator").assign(sample=sample) for sample in (2, 3, 4)]
    return passed(ratings), passed(pd.concat([ratings, *copies]))


def test_copies_are_no_evidence_about_effects(once_and_copied):
    once, copied = (arm_means(tables).diff(axis=1).dropna(axis=1) for tables in once_and_copied)
    assert copied.std().tolist() == pytest.approx(once.std().tolist(), rel=0.15)  # as independent: 0.5
    assert (abs(copied.mean() - once.mean()) < 0.3 * once.std()).all()
    assert set(once_and_copied[1]["latent_draws"]["n"]) == {50}


def test_copies_are_no_evidence_about_judges(once_and_copied):
    once, copied = (tables["latent_parameters"] for tables in once_and_copied)
    assert copied["n"].equals(once["n"])
    assert (copied["sd"] / once["sd"]).between(0.8, 1.35).all()
    once, copied = (tables["latent_checks"].eval("high - low").mean() for tables in once_and_copied)
    assert copied == pytest.approx(once, rel=0.15)


def test_a_text_has_one_quality_in_every_sample(once_and_copied):
    answers = once_and_copied[1]["latent_answers"].groupby(["question_id", "arm"])
    assert set(answers["sample"].agg(tuple)) == {(1, 2, 3, 4)}
    assert set(answers["estimate"].nunique()) == {1}


def test_generators_share_their_questions_but_not_their_unseen_changes():
    population = paper_population(generators=1, judges=[CLASSIFIER], shifts=SHIFTS, repeat_share=0)
    ratings = draw_ratings(population, 30, seed=2)
    ratings = pd.concat([ratings, ratings.query("arm == 'round1'").assign(arm="no_peer", role="control")])
    tables = passed(pd.concat([ratings, ratings.dropna(subset="generator").assign(generator="twin")]))
    one, twin = arm_means(tables), arm_means(tables, "twin")

    assert one["round1"].corr(twin["round1"]) > 0.5
    unseen, twins_unseen = (means["no_peer"] - means["round1"] for means in (one, twin))
    assert (unseen - twins_unseen).var() == pytest.approx(unseen.var() + twins_unseen.var(), rel=0.2)


def test_added_covariance_moves_no_mean_and_keeps_equal_arms_equal():
    values = np.random.default_rng(0).normal(size=(200, 2)) @ [[1, 0.5, 0.5], [0, 2, 2]]
    added = np.array([[1, -0.5, -0.5], [-0.5, 3, 3], [-0.5, 3, 3]])
    wider = with_added_covariance(values, added)

    assert np.cov(wider.T, ddof=0) == pytest.approx(np.cov(values.T, ddof=0) + added)
    assert wider.mean(0) == pytest.approx(values.mean(0))
    assert wider[:, 1] == pytest.approx(wider[:, 2])
