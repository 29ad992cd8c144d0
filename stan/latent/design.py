"""Ratings, rearranged as the model sees them: distinct texts, and each judge's patterns of ratings.

A unit is one sample of one question. The Stan program takes each unit for a question.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stan.arms import ROUND1

BLIND = "blind"
ANSWER = ["dataset", "generator", "arm", "question_id", "sample"]
UNIT = ["dataset", "question_id", "sample"]


@dataclass(frozen=True)
class Group:
    """The texts that one generator first wrote in one arm."""

    index: int
    texts: slice
    units: np.ndarray  # of each text, counted within the dataset
    panel: np.ndarray  # the judges that rated any of them


@dataclass(frozen=True)
class Cell:
    """One dataset and generator."""

    dataset: str
    generator: str
    groups: list[Group]  # Round 1 comes first, with a text for every unit, rated or not
    selection: slice  # its part of that parameter
    changed: np.ndarray  # a row per arm that has both repeats and changes, a column per unit


class Design:
    def __init__(self, ratings: pd.DataFrame) -> None:
        """`ratings` has no null rating, and at least one of an answer."""
        self.levels = int(ratings["levels"].iloc[0])
        is_anchor = ratings["role"] == "anchor"
        rated = ratings[~is_anchor].assign(text_arm=lambda rows: rows["text_arm"].fillna(rows["arm"]))
        rated = rated.sort_values([*ANSWER, "judge", "mode"], ignore_index=True)
        self.units = rated[UNIT].drop_duplicates().sort_values(UNIT, ignore_index=True)
        by_dataset = self.units.groupby("dataset")["question_id"]
        self.units["unit"] = by_dataset.cumcount()
        self.units["question"] = by_dataset.transform(lambda ids: ids.factorize()[0]).astype(int)
        rated = rated.merge(self.units, how="left", on=UNIT)
        # A wording may come up in several units, where it is a text of each.
        rated["wording"] = rated.groupby(["dataset", "generator", "question", "text_number"]).ngroup()

        self.judges = sorted(ratings["judge"].unique())
        seen_block = rated["arm"].mask(rated["mode"] == BLIND, "")  # no arm has this name, and it sorts first
        self.conditions = sorted({"", *seen_block})
        rated["judge_index"] = pd.Index(self.judges).get_indexer(rated["judge"])
        rated["condition"] = pd.Index(self.conditions).get_indexer(seen_block)
        self.ratings = rated
        self.anchor_counts = np.zeros((len(self.judges), 2, self.levels))
        anchors = ratings[is_anchor].value_counts(["judge", "direction", "rating"])
        for (judge, direction, rating), n in anchors.items():
            self.anchor_counts[self.judges.index(judge), int(direction > 0), rating - 1] = n

        self.number_texts()
        self.find_patterns()
        self.leniencies, self.leniency_design = self.shifts(by_direction=False)
        self.sensitivities, self.sensitivity_design = self.shifts(by_direction=True)

    def number_texts(self) -> None:
        """Give each distinct text a number, cell by cell and group by group."""
        self.datasets: dict[str, list[Cell]] = {}
        self.groups: list[Group] = []
        self.texts = self.selections = 0
        self.pulls: dict[tuple[int, int], float] = {}
        numbers = np.zeros(len(self.ratings), int)
        for dataset, in_dataset in self.ratings.groupby("dataset"):
            everyone = np.arange(in_dataset["unit"].max() + 1)
            for generator, rows in in_dataset.groupby("generator"):
                repeats = (rows["text_arm"] == ROUND1).groupby([rows["arm"], rows["unit"]]).max()
                repeats = repeats.astype(float).unstack().reindex(columns=everyone)
                shares = repeats.mean(axis=1)
                first = len(self.groups)
                for arm in [ROUND1, *sorted(set(rows["text_arm"]) - {ROUND1})]:
                    own = rows[rows["text_arm"] == arm]
                    units = everyone if arm == ROUND1 else np.unique(own["unit"])
                    numbers[own.index] = self.texts + np.searchsorted(units, own["unit"])
                    panel = np.unique(own["judge_index"]) if len(own) else np.array([0])
                    if arm != ROUND1:
                        self.pulls[len(self.groups), first] = shares.get(arm, 0.0)
                    texts = slice(self.texts, self.texts + len(units))
                    self.groups.append(Group(len(self.groups), texts, units, panel))
                    self.texts = texts.stop
                changed = repeats.rsub(shares, axis=0)[(shares > 0) & (shares < 1)].fillna(0).to_numpy(float)
                selection = slice(self.selections, self.selections + len(changed))
                self.selections = selection.stop
                cell = Cell(dataset, generator, self.groups[first:], selection, changed)
                self.datasets.setdefault(dataset, []).append(cell)
        self.ratings["text"] = numbers
        self.answers = self.ratings.drop_duplicates(ANSWER)[
            [*ANSWER, "text_arm", "question", "unit", "text", "wording"]
        ]
        self.cells = [cell for cells in self.datasets.values() for cell in cells]

    def find_patterns(self) -> None:
        """A text's blind rating counts once, however many arms repeat it; its own arm's is preferred."""
        own_first = self.ratings.sort_values(
            "arm", key=lambda arm: arm != self.ratings["text_arm"], kind="stable"
        )
        self.evidence = own_first.drop_duplicates(["text", "judge_index", "condition"])
        said = np.zeros((len(self.judges), self.texts, len(self.conditions)), np.int8)
        said[tuple(self.evidence[["judge_index", "text", "condition"]].to_numpy().T)] = self.evidence[
            "rating"
        ]
        patterns, numbers = zip(*(np.unique(rows, axis=0, return_inverse=True) for rows in said), strict=True)
        self.text_pattern = np.stack([number.ravel() for number in numbers])  # counted within the judge
        scale = range(1, self.levels + 1)
        self.pattern_counts = [np.hstack([rows == r for r in scale]).astype(float) for rows in patterns]
        self.rerating_judges = [j for j, counts in enumerate(self.pattern_counts) if counts.sum(1).max() > 1]

    def shifts(self, *, by_direction: bool) -> tuple[list[tuple[str, str]], np.ndarray]:
        """The (judge, family) of each parameter, and its weight for each judge and condition."""
        seen = self.evidence[self.evidence["condition"] > 0].drop_duplicates(["judge", "condition"])
        seen = seen.assign(weight=seen["direction"] if by_direction else 1)
        rows = [row for row in seen.itertuples() if row.weight]
        names = sorted({(row.judge, row.family) for row in rows})
        design = np.zeros((len(self.judges), len(self.conditions), len(names)))
        for row in rows:
            design[row.judge_index, row.condition, names.index((row.judge, row.family))] = row.weight
        return names, design

    def has_question_term(self) -> bool:
        """With one generator, the question and question x generator terms are one."""
        return len(self.cells) > len(self.datasets)
