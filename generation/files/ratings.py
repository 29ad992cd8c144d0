"""Ratings that were made elsewhere, by another harness or by people."""

from pathlib import Path

import pandas as pd

from generation.arms import ANCHOR_ARMS, ANSWER_ARMS, NO_PEER, ROUND1
from generation.files.layout import Layout
from generation.files.reader import read_table
from generation.files.table import Table

LAYOUT = Layout(
    ("question_id", "generator", "arm", "judge", "rating"),
    ("mode", "dataset", "answer", "stance", "with_reference", "expected_rating"),
)
QUESTION = ["dataset", "question_id"]
ANSWER = [*QUESTION, "generator", "arm"]


def read_ratings(path: Path) -> dict[str, pd.DataFrame]:
    """The raw tables `questions`, `answers`, `ratings` and `failures`."""
    table = read_table(path, LAYOUT)
    ratings = _design(table)
    table.refuse_lookalikes(ratings["question_id"], ids=True)
    for column in ("dataset", "generator", "judge"):
        table.refuse_lookalikes(ratings[column])
    is_anchor = ratings["arm"].isin(ANCHOR_ARMS)
    answer_id = ratings.groupby(ANSWER, dropna=False, sort=False).ngroup()
    table.refuse_duplicates(
        # Only an anchor is rated both with and without the reference.
        ratings[["judge", "mode"]].assign(answer=answer_id, way=ratings["with_reference"] & is_anchor),
        "the {mode} rating of this answer by {judge!r}",
        "Remove one, or tell them apart by dataset or judge.",
    )
    ratings["rating"], ratings["expected_rating"] = _scores(table)

    firsts = ~answer_id.duplicated() & ~is_anchor
    answers = ratings.loc[firsts, ANSWER].assign(
        answer=table.agreed(table.text("answer").mask(is_anchor), answer_id, "the text of this answer"),
        stance=table.agreed(table.choice("stance", ("correct", "wrong", "other")), answer_id, "its stance"),
        cut_off=False,
        failed=False,
    )
    blank = ratings[ratings["rating"].isna()]
    failures = blank[ANSWER].assign(
        model=blank["judge"],
        stage=is_anchor[blank.index].map({True: "anchor", False: "rating"}).astype("str"),
        reason="blank rating",
        detail=table.places(blank.index),
    )
    questions = ratings[QUESTION].drop_duplicates()
    tables = {"questions": questions, "answers": answers, "ratings": ratings, "failures": failures}
    return {name: frame.reset_index(drop=True) for name, frame in tables.items()}


def _design(table: Table) -> pd.DataFrame:
    """Who rated what, and how."""
    arm = table.choice("arm", ANSWER_ARMS + ANCHOR_ARMS)
    table.refuse(arm.isna(), "arm is blank. Fill it in.")
    is_anchor = arm.isin(ANCHOR_ARMS)
    generator = table.text("generator")
    table.refuse(generator.isna() & ~is_anchor, "generator is blank, which only an anchor's may be.")
    table.refuse_values(
        is_anchor & table.code("generator").notna(), "generator", "Leave it blank: an anchor has none."
    )
    mode = table.choice("mode", ("blind", "informed")).fillna("blind")
    table.refuse_values(
        (mode == "informed") & arm.isin((ROUND1, NO_PEER, *ANCHOR_ARMS)),
        "arm",
        "That arm shows no block, so its ratings cannot be informed. Make the mode blind.",
    )
    return pd.DataFrame(
        {
            "dataset": table.required("dataset") if table.text("dataset").count() else "imported",
            "question_id": table.required("question_id"),
            "generator": generator.mask(is_anchor),
            "arm": arm,
            "judge": table.required("judge"),
            "mode": mode,
            "with_reference": table.boolean("with_reference", default=True),
        }
    )


def _scores(table: Table) -> tuple[pd.Series, pd.Series]:
    rating, expected = table.number("rating"), table.number("expected_rating")
    table.refuse_values(
        rating.notna() & ~rating.isin([1.0, 2.0, 3.0, 4.0, 5.0]),
        "rating",
        "Give a whole number from 1 to 5, or leave it blank if the rating failed.",
    )
    # A mean of rounded probabilities can overshoot the scale by a hair.
    table.refuse_values((expected - 3).abs() > 2.0001, "expected_rating", "Give a number from 1 to 5.")
    table.refuse(
        rating.isna() & expected.notna(), "has an expected_rating but no rating. Give both or neither."
    )
    return rating.astype("Int64"), expected.clip(1, 5).fillna(rating)
