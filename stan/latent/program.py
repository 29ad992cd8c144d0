"""The data and the starting point that `programs/latent.stan` reads."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from stan.cmdstan import Draws
from stan.latent.design import Design
from stan.latent.grids import MOST_SHARED, MOST_TILT, Grid
from stan.scale import thresholds_for

SD_FLOOR = 0.15


def starting_point(design: Design) -> Draws:
    judges = len(design.judges)
    return {
        "arm_mean": np.zeros(len(design.groups)),
        "selection": np.zeros(design.selections),
        "round1_loading": np.array(1.0),
        "round1_sd": np.array(0.7),
        "question_sd": np.array(0.7),
        "pair_sd": np.array(0.7),
        "answer_sd": np.array(0.7),
        "discrimination": np.ones(judges),
        "thresholds": np.tile(thresholds_for(design.levels, [-2.0, -0.7, 0.7, 2.0]), (judges, 1)),
        "leniency": np.zeros(len(design.leniencies)),
        "sensitivity": np.zeros(len(design.sensitivities)),
        "shared_probit": np.zeros(len(design.rerating_judges)),
    }


def starts(sizes: Iterable[int]) -> np.ndarray:
    """Where each of these runs begins, counted from 1, and where a further one would."""
    return np.cumsum([1, *sizes])


def stan_data(design: Design, grid: Grid, *, priors_only: bool) -> dict[str, Any]:
    judges, groups, cells = len(design.judges), design.groups, design.cells
    pattern_start = starts(map(len, design.pattern_counts))
    most_questions = max(cell.changed.shape[1] for cell in cells)
    prior_pull = np.zeros((len(groups), len(groups)))
    for place, share in design.pulls.items():
        prior_pull[place] = share
    shared_index = np.zeros(judges, int)
    shared_index[design.rerating_judges] = np.arange(len(design.rerating_judges)) + 1
    low, high = grid.lattice_bounds()
    return {
        "priors_only": int(priors_only),
        "sd_floor": SD_FLOOR,
        "most_shared": MOST_SHARED,
        "n_ratings": design.levels,
        "n_judges": judges,
        "n_conditions": len(design.conditions),
        "n_leniency": len(design.leniencies),
        "n_sensitivity": len(design.sensitivities),
        "n_shared": len(design.rerating_judges),
        "leniency_design": design.leniency_design,
        "sensitivity_design": design.sensitivity_design,
        "shared_index": shared_index,
        "anchor_counts": design.anchor_counts,
        "n_patterns": pattern_start[-1] - 1,
        "pattern_start": pattern_start,
        "pattern_counts": np.vstack(design.pattern_counts).T.astype(int),
        "n_datasets": len(design.datasets),
        "n_cells": len(cells),
        "n_groups": len(groups),
        "n_texts": design.texts,
        "cell_start": starts(map(len, design.datasets.values())),
        "group_start": starts(len(cell.groups) for cell in cells),
        "text_start": starts(len(group.units) for group in groups),
        "text_question": np.concatenate([group.units for group in groups]) + 1,
        "text_pattern": design.text_pattern + pattern_start[:-1, None],
        "panel_size": [len(group.panel) for group in groups],
        "panel": np.stack([np.resize(group.panel, judges) for group in groups]) + 1,
        "prior_pull": prior_pull,
        "n_selection": design.selections,
        "most_questions": most_questions,
        "selection_start": starts(len(cell.changed) for cell in cells),
        "changed": np.vstack(
            [np.pad(cell.changed, ((0, 0), (0, most_questions - cell.changed.shape[1]))) for cell in cells]
        ),
        "n_theta": len(grid.answer_nodes()),
        "n_level_nodes": len(grid.pair_nodes()),
        "n_question_nodes": len(grid.question_nodes()),
        "n_perceived": len(grid.perceived_nodes()),
        "n_steps": len(grid.lattice_steps()),
        "theta": grid.answer_nodes(),
        "most_tilt": MOST_TILT,
        "lowest_center": grid.center_limits()[0],
        "highest_center": grid.center_limits()[1],
        "level_nodes": grid.pair_nodes(),
        "question_nodes": grid.question_nodes(),
        "perceived": grid.perceived_nodes(),
        "lattice_steps": grid.lattice_steps(),
        "lattice_low": low.ravel(order="F") + 1,
        "lattice_high": high.ravel(order="F") + 1,
    }
