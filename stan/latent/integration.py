"""The integrals of `programs/latent.stan`, for many draws at once.

Stan needs them with gradients. Here they size the grids and draw each answer's quality, which
would take gigabytes as Stan output. A test holds the two to the same log likelihood.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, ndtr, softmax

from stan.cmdstan import Draws, pick
from stan.latent.design import Cell, Design
from stan.latent.grids import MOST_SHARED, MOST_TILT, Grid

NUMBERS_PER_BATCH = 1_000_000


def batches(grid: Grid, draws: Draws) -> Iterator[Draws]:
    size = max(1, NUMBERS_PER_BATCH // (grid.design.texts * len(grid.answer_nodes())))
    for start in range(0, len(draws["answer_sd"]), size):
        yield pick(draws, slice(start, start + size))


def normal_weights(centers: np.ndarray, nodes: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """Weights by draw, center and node."""
    return softmax(-0.5 * ((centers[..., None] - nodes[..., None, :]) / sd[:, None, None]) ** 2, axis=-1)


def rating_shifts(design: Design, draws: Draws) -> np.ndarray:
    """Leniency plus sensitivity, by draw, judge and condition."""
    return np.einsum("jcp,bp->bjc", design.leniency_design, draws["leniency"]) + np.einsum(
        "jcp,bp->bjc", design.sensitivity_design, draws["sensitivity"]
    )


def pattern_likelihoods(grid: Grid, draws: Draws) -> list[np.ndarray]:
    """For each judge, likelihoods by draw, pattern and answer node, times e for each rating."""
    design = grid.design
    own_scales = np.ones_like(draws["discrimination"])
    own_scales[:, design.rerating_judges] = np.sqrt(1 - MOST_SHARED * ndtr(draws["shared_probit"]))
    shifts, (low, high) = rating_shifts(design, draws), grid.lattice_bounds()
    perceived, lattice = grid.perceived_nodes(), grid.lattice_steps()
    tables = []
    for j, counts in enumerate(design.pattern_counts):
        slope, own = draws["discrimination"][:, j, None], own_scales[:, j, None]
        cuts = draws["thresholds"][:, j] / own
        location = (slope * perceived / own)[:, None] + (shifts[:, j] / own)[..., None]
        above = location[:, None] - cuts[..., None, None]
        at_most = log_expit(-above)
        log_p = np.concatenate([at_most[:, :1], at_most + above], axis=1)
        log_p[:, 1:-1] += at_most[:, 1:] + np.log(-np.expm1(-np.diff(cuts)))[..., None, None]
        likelihood = np.exp(counts @ (log_p.reshape(len(own), -1, len(perceived)) + 1))

        steps = slope * lattice
        side = steps[:, :1] * np.sinc(own) / (2 * (np.cosh(steps) + np.cos(np.pi * own)))
        cdf = np.hstack([0 * own, side[:, ::-1], 1 - 2 * side.sum(1, keepdims=True), side]).cumsum(1)
        tables.append(likelihood @ (cdf[:, high.T] - cdf[:, low.T]))
    return tables


@dataclass
class CellIntegral:
    """Every array runs over draws first and nodes last."""

    answers: list[tuple[np.ndarray, np.ndarray]]  # each group's likelihoods and weights
    pair_likelihood: np.ndarray
    question_log_likelihood: np.ndarray


class Integral:
    """Sums from answers up to questions, and draws back down."""

    def __init__(self, grid: Grid, draws: Draws, *, priors_only: bool = False) -> None:
        self.design, self.draws, self.nodes = grid.design, draws, grid.answer_nodes()
        self.center_limits = grid.center_limits()
        self.tables = pattern_likelihoods(grid, draws)
        if priors_only:
            self.tables = [np.ones_like(table) for table in self.tables]
        question_sd = draws["question_sd"] * self.design.has_question_term()
        self.levels = np.hypot(question_sd, draws["pair_sd"])[:, None] * grid.pair_nodes()
        self.question_weights = softmax(-0.5 * grid.question_nodes() ** 2)
        centers = question_sd[:, None] * grid.question_nodes()
        self.pair_weights = normal_weights(centers, self.levels, draws["pair_sd"])

    def cell(self, cell: Cell) -> CellIntegral:
        pair = np.ones((len(self.levels), cell.changed.shape[1], self.levels.shape[1]))
        answers = []
        for group in cell.groups:
            first, *others = (
                self.tables[j].take(self.design.text_pattern[j, group.texts], axis=1) for j in group.panel
            )
            for other in others:
                first *= other
            selected = group is cell.groups[0] and len(cell.changed)
            sd = self.draws["round1_sd" if selected else "answer_sd"]
            centers = self.levels * (self.draws["round1_loading"][:, None] if selected else 1)
            centers = np.clip(centers + self.draws["arm_mean"][:, group.index, None], *self.center_limits)
            weights = normal_weights(centers, self.nodes, sd)
            if selected:
                shift = self.draws["selection"][:, cell.selection] @ cell.changed / sd[:, None] ** 2
                distance = self.nodes - self.draws["arm_mean"][:, group.index, None, None]
                tilt = np.exp(np.clip(shift[..., None] * distance, -MOST_TILT, MOST_TILT))
                first *= tilt
                pair /= tilt @ weights.mT
            pair[:, slice(None) if first.shape[1] == pair.shape[1] else group.units] *= first @ weights.mT
            answers.append((first, weights))
        with np.errstate(divide="ignore"):
            return CellIntegral(answers, pair, np.log(pair @ self.pair_weights.mT))

    def question_log_joint(self, cells: list[CellIntegral]) -> np.ndarray:
        return np.log(self.question_weights) + sum(cell.question_log_likelihood for cell in cells)

    def unit_log_likelihoods(self) -> np.ndarray:
        """By draw and unit, plus 1 for each rating."""
        datasets = self.design.datasets.values()
        joints = (self.question_log_joint([self.cell(cell) for cell in cells]) for cells in datasets)
        return np.hstack([np.logaddexp.reduce(joint, axis=-1) for joint in joints])

    def draw_answers(self, rng: np.random.Generator, totals: np.ndarray) -> np.ndarray:
        """Each text's node in each draw. Adds the chances that they were drawn with to `totals`."""
        each = np.arange(len(self.levels))[:, None]
        chosen = np.empty((len(each), self.design.texts), np.int16)
        for cells in self.design.datasets.values():
            integrals = [self.cell(cell) for cell in cells]
            question = choose(softmax(self.question_log_joint(integrals), axis=-1), rng)
            for cell, integral in zip(cells, integrals, strict=True):
                level = choose(integral.pair_likelihood * self.pair_weights[each, question], rng)
                for group, (likelihood, weights) in zip(cell.groups, integral.answers, strict=True):
                    chances = likelihood * weights[each, level[:, group.units]]
                    chosen[:, group.texts] = choose(chances, rng)
                    totals[group.texts] += np.einsum("bnt,bn->nt", chances, 1 / chances.sum(-1))
        return chosen


def choose(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An index into the last axis, in proportion to the weights."""
    running = weights.cumsum(-1)
    return (running > running[..., -1:] * rng.random((*weights.shape[:-1], 1))).argmax(-1)


def log_likelihood(grid: Grid, draws: Draws) -> np.ndarray:
    """Of the answers' ratings, for each draw."""
    totals = [Integral(grid, batch).unit_log_likelihoods().sum(1) for batch in batches(grid, draws)]
    return np.concatenate(totals) - len(grid.design.evidence)
