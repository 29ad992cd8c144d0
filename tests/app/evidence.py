"""Every number that can be clicked, in any exhibit, opens a list that adds up to it or says why not."""

import importlib
import math
import pkgutil
import random
from collections import defaultdict
from itertools import product

import pytest

import app.exhibits
from app.display.cautions import is_withheld
from app.display.tables import bounds
from app.exhibits import length
from app.exhibits.exhibit import Exhibit
from app.exhibits.links import UNLIKE
from tests.app.studies import search_of

COUNTS = ("answers", "degraded", "improved", "planned", "failed", "cut_off", "trials")
COUNTS_OF_COPIES = ("wins", "ties", "losses")
# On any scale but these, an estimate with one of these names is a mean, and has no excuse.
MODELLED_SCALES = {"latent", "people"}
NO_MEANS = {
    *("judge_parameters", "predictive_checks", "judge_accuracy", "people_effects", "people_win_rates"),
    *("length_slope", "self_preference", "kappa", "random_accuracy"),
    *("ranking", "length_bias", "length_controlled_ranking", "review_curve", "human_agreement_by_k"),
}


def every_exhibit():
    modules = [
        importlib.import_module(f"app.exhibits.{module.name}")
        for module in pkgutil.iter_modules(app.exhibits.__path__)
    ]
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Exhibit)]
    return list({id(exhibit): exhibit for exhibit in found}.values())


def each_view(results, exhibit):
    """The rows that the app shows together."""
    views = defaultdict(list)
    for row in exhibit.rows(results, {}):
        views[tuple(row[name] for name in exhibit.per)].append(row)
    return views.values()


def clickable(results, exhibit):
    """Each row with the column of each of its marks, estimates and counts."""
    for rows in each_view(results, exhibit):
        counts = COUNTS + COUNTS_OF_COPIES * (exhibit is length.PADDING)
        columns = [name for name in (*bounds(list(rows[0])), *counts, "failed_share") if name in rows[0]]
        places = set(product(range(len(rows)), columns))
        if exhibit.chart:
            marks = exhibit.chart(rows, results.design)["data"]["values"]
            places |= {(mark["row"], mark["column"]) for mark in marks}
        for index, column in sorted(places):
            if type(rows[index][column]) in (int, float):
                yield rows[index], column


def some_of_each_kind(numbers, most):
    kinds = defaultdict(list)
    for row, column in numbers:
        kinds[column, *map(row.get, ("scale", "measure", "rate", "bias", "claim", "stage"))].append(
            (row, column)
        )
    return [
        number for kind in kinds.values() for number in random.Random(0).sample(kind, min(most, len(kind)))
    ]


def check_every_number(results, most_of_a_kind=math.inf, tables=None):
    """Gives the links of the numbers that add up, by their exhibit's table."""
    tallies, exact = {}, {}
    for exhibit in (
        exhibit
        for exhibit in every_exhibit()
        if exhibit.opens and exhibit.table in (tables or [exhibit.table])
    ):
        for row, column in some_of_each_kind(clickable(results, exhibit), most_of_a_kind):
            about = f"{exhibit.title}, {column} of {row}"
            link = exhibit.link(row, column, results.design)
            search = link and search_of(link, results.design)
            if search is None:
                # Such a page shows a table of its own, with no heading that could be wrong.
                assert type(row[column]) is int or column == "failed_share", about
                continue
            if (key := repr(search)) not in tallies:
                tallies[key] = search.tally(results), _questions(results, link)
            tally, questions = tallies[key]
            if unlike := link.filters.get("unlike"):
                is_modelled = MODELLED_SCALES & {row.get("scale"), row.get("measure")}
                is_modelled = is_modelled or (exhibit is length.WIN_RATES and column == "win_rate")
                assert is_modelled or NO_MEANS & {exhibit.table, row.get("bias"), column}, about
                assert unlike in UNLIKE and tally.count("listed" if not search.selects else "valued"), about
                continue
            if column in COUNTS + COUNTS_OF_COPIES:
                assert tally.count("listed") == row[column], about
            else:
                assert tally.figure == pytest.approx(row[column], abs=1e-8), about
            if column in bounds(list(row)) and not is_withheld(row):
                n = row.get(f"{column}_n", row.get("n"))
                assert n in _units(tally, questions, link, column), about
            exact.setdefault(exhibit.table, []).append(link)
    return exact


def _questions(results, link):
    key = "question_id" if link.page == "pairs" else "dataset, question_id"
    return len(
        set(results.connection.execute(f"select {key} from population where value is not null").fetchall())
    )


def _units(tally, questions, link, column):
    """What `n` may count: questions, or of pairwise verdicts the pairs, or their two slots."""
    if link.page != "pairs":
        return [questions]
    if column.endswith("slot_win_rate"):
        return [2 * tally.count("valued")]
    return range(max(part["valued"] for part in tally.parts), tally.count("valued") + 1)
