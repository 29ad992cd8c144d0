"""The Stan program, its NumPy twin, and plain Monte Carlo must agree on the likelihood."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtr
from scipy.stats import logistic

from stan.cmdstan import pick, supervised_model
from stan.latent.accuracy import TOLERANCE, fitted_grid, quadrature_error
from stan.latent.design import Design
from stan.latent.grids import MOST_SHARED, Grid
from stan.latent.integration import log_likelihood
from stan.latent.program import stan_data, starting_point
from stan.population import JUDGES, Judge, Population
from stan.simulation import draw_ratings
from tests.stan.populations import PAPER, design_of, paper_population

FINE = {"answer_step": 0.25, "pair_step": 0.3, "question_step": 0.3, "subdivisions": 2, "reach": 6}


def scattered(design, count, spread=0.15, **centers):
    rng = np.random.default_rng(0)
    start = starting_point(design) | centers
    positive = ("round1_sd", "question_sd", "pair_sd", "answer_sd", "discrimination")
    noise = {name: rng.normal(0, spread, (count, *np.shape(value))) for name, value in start.items()}
    return {
        name: v * np.exp(noise[name]) if name in positive else v + noise[name] for name, v in start.items()
    }


def stan_log_density(executable, grid, point, priors_only):
    with supervised_model(executable) as model:
        data = stan_data(grid.design, grid, priors_only=priors_only)
        return model.log_prob(point, data, jacobian=False, sig_figs=12).iloc[0].to_numpy()


def anchor_log_likelihood(design, point):
    cuts = np.pad(point["thresholds"], ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    locations = point["discrimination"][:, None] * [-1.5, 1.5]
    chances = np.diff(logistic.cdf(cuts[:, None] - locations[..., None]))
    return np.sum(design.anchor_counts * np.log(chances))


@pytest.mark.parametrize(
    "population",
    [
        paper_population(
            datasets=2, judges=[*JUDGES[:2], Judge(1, (-2, -1, 1, 2), informed=False)], missing_share=0.3
        ),
        paper_population(generators=1, judges=1, repeat_share=0),
        *(paper_population(judges=2, levels=levels) for levels in (2, 3, 10)),
    ],
)
def test_stan_and_numpy_give_one_likelihood_and_gradient(latent_program, population):
    ratings = draw_ratings(population, 12, seed=2)
    design = Design(ratings[(ratings["dataset"] == "dataset_1") | (ratings["question_id"] < "q08")])
    draws = scattered(design, 1)
    grid, point = Grid(design, draws, subdivisions=2), pick(draws, 0)

    def expected(name="arm_mean", nudge=0.0):
        moved = draws | {name: draws[name] + nudge}
        return log_likelihood(grid, moved)[0] + anchor_log_likelihood(design, pick(moved, 0))

    posterior, prior = (stan_log_density(latent_program, grid, point, only) for only in (False, True))
    value, *gradient = posterior - prior
    assert value - len(design.evidence) == pytest.approx(expected(), abs=1e-7)
    numerical = [
        (expected(name, 1e-5 * unit) - expected(name, -1e-5 * unit)) / 2e-5
        for name in ("arm_mean", "selection")
        for unit in np.eye(len(point[name]))
    ]
    assert gradient[: len(numerical)] == pytest.approx(numerical, abs=1e-5)


def test_the_grids_give_what_drawing_every_latent_term_gives():
    population = paper_population(
        judges=2, repeat_share=0.5, shifts={"peers_wrong": -0.4, "peers_correct": 0.2}
    )
    design = Design(draw_ratings(population, 3, seed=5))
    draws = scattered(design, 1, spread=0.2, shared_probit=np.array([-0.5, 0.3]))
    point, rng, n = pick(draws, 0), np.random.default_rng(1), 400_000
    assert design.selections

    total = 0
    for question, ratings in design.evidence.groupby("question"):
        likelihood, question_term = np.ones(n), rng.normal(0, point["question_sd"], n)
        for cell in design.cells:
            level = question_term + rng.normal(0, point["pair_sd"], n)
            for group in cell.groups:
                quality = level + rng.normal(0, point["answer_sd"], n)
                if group is cell.groups[0] and len(cell.changed):
                    shift = point["selection"][cell.selection] @ cell.changed[:, question]
                    quality = point["round1_loading"] * level + rng.normal(shift, point["round1_sd"], n)
                quality += point["arm_mean"][group.index]
                own = ratings[ratings["text"].between(group.texts.start, group.texts.stop - 1)]
                for j, said in own.groupby("judge_index"):
                    scale, rank = np.sqrt(1 - MOST_SHARED * ndtr(point["shared_probit"][j])), rng.random(n)
                    shared = np.log(np.sin(scale * np.pi * rank) / np.sin(scale * np.pi * (1 - rank)))
                    cuts = [-np.inf, *point["thresholds"][j], np.inf]
                    for row in said.itertuples():
                        location = point["discrimination"][j] * quality + shared
                        if row.mode == "informed":
                            key = (row.judge, row.family)
                            location += point["leniency"][design.leniencies.index(key)]
                            location += row.direction * point["sensitivity"][design.sensitivities.index(key)]
                        lower, upper = (
                            expit((cuts[k] - location) / scale) for k in (row.rating - 1, row.rating)
                        )
                        likelihood *= upper - lower
        total += np.log(likelihood.mean())
    assert log_likelihood(Grid(design, draws, **FINE), draws)[0] == pytest.approx(total, abs=0.1)


@pytest.mark.parametrize(
    "centers",
    [{"answer_sd": 0.17}, {"pair_sd": 0.17, "question_sd": 1.2}, {"question_sd": 3.0, "answer_sd": 2.0}],
    ids=str,
)
def test_grids_are_refined_for_narrow_and_wide_terms(centers):
    design = Design(draw_ratings(paper_population(judges=2), 40, seed=1))
    draws = scattered(design, 32, spread=0.04, **centers)
    coarse = Grid(design, draws)

    assert quadrature_error(coarse, draws, 32) > TOLERANCE
    assert quadrature_error(fitted_grid(coarse, draws, 16), draws, 32) < TOLERANCE


def test_a_repeat_adds_no_text_and_no_blind_evidence():
    rows = [
        ("round1", "round1", "blind"),
        ("no_peer", "round1", "blind"),
        ("peers_wrong", "round1", "informed"),
    ]
    rows += [("content_wrong", "content_wrong", "blind"), ("peers_mixed", "content_wrong", "blind")]
    ratings = pd.DataFrame(rows, columns=["arm", "text_arm", "mode"])
    ratings = ratings.merge(pd.DataFrame(PAPER["arms"])).assign(
        sample=1, levels=5, text_number=[1, 1, 1, 2, 2]
    )
    design = Design(ratings.assign(dataset="d", question_id="q", generator="g", judge="j", rating=3))

    assert design.texts == 2
    assert sorted(design.evidence["arm"]) == ["content_wrong", "peers_wrong", "round1"]
    assert len(design.answers) == 5


def test_a_family_has_one_sensitivity_which_each_arm_takes_by_its_direction():
    own = design_of(arms={"ally": {"wrong": 5, "correct": 1}, "con": {"wrong": 3}, "pro": {"correct": 3}})
    population = Population(own, judges=1, shifts={"ally": 0, "con": 0, "pro": 0})
    design = Design(draw_ratings(population, 2, seed=0))

    assert design.sensitivities == design.leniencies == [("judge_1", "ally"), ("judge_1", "con+pro")]
    assert design.sensitivity_design[0].tolist() == [[0, 0], [-2 / 3, 0], [0, -1], [0, 1]]
