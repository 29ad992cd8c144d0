"""Ratings that were made elsewhere: by another harness, by people, or by a study that exported them."""

from pathlib import Path
from typing import Annotated

import msgspec
import pandas as pd
import pyarrow as pa

from generation.arms import ANCHOR_ARMS, ANSWER_ARMS, NO_PEER, ROUND1
from generation.files import rated
from generation.files.layout import Layout
from generation.files.rated import ANSWER
from generation.files.reader import read_table
from generation.files.table import Table

COMPARISON = "comparison"
COMPARISON_SCORES = ["revision_score", "round1_score"]
FIVE = Annotated[list[Annotated[float, msgspec.Meta(ge=0, le=1)]], msgspec.Meta(min_length=5, max_length=5)]
LAYOUT = Layout(
    ("question_id", "generator", "arm", "judge", "rating"),
    (
        *("mode", "dataset", "answer", "stance", "with_reference", "expected_rating"),
        *("matched_answer", "wrong_candidate", "anchor_is_copy", "classifier_score", "cut_off"),
        *("excluded_reason", "answer_failure", "stance_failure", "classifier_failure"),
        *("generator_model", "judge_model", "revision_first", *COMPARISON_SCORES),
    ),
    (
        *("question", "category", "correct_answers", "wrong_answers", "correct_candidate", "block"),
        *("probabilities", "label_mass", "failure", "stance_model", "classifier"),
    ),
)


def read_ratings(path: Path) -> dict[str, pd.DataFrame]:
    """The raw tables that the file has rows for, by name."""
    table = read_table(path, LAYOUT)
    places = _places(table)
    # An excluded question and a failed answer have no rating, and so a row of their own.
    asked = places["arm"].notna()
    judged = asked & (table.text("judge").notna() | table.text("answer_failure").isna())
    table.refuse(~judged & table.code("rating").notna(), "has a rating, but no arm or no judge. Fill it in.")
    judgments = _judgments(table.rows(judged), places[judged])
    compared = (judgments["mode"] == COMPARISON).reindex(places.index, fill_value=False)
    ratings = _ratings(table.rows(judged & ~compared), judgments[judgments["mode"] != COMPARISON])
    comparisons = _comparisons(table.rows(compared), judgments[judgments["mode"] == COMPARISON])

    answered = places["generator"].notna()
    settings = rated.settings(table)
    answers, answer_failures = rated.answers(table.rows(answered), places[answered], settings)
    unread = pd.concat([ratings[ratings["rating"].isna()], comparisons[comparisons["round1_score"].isna()]])
    tables = {
        "questions": rated.questions(table, places),
        "answers": answers,
        "ratings": ratings,
        "revision_verdicts": comparisons,
        "failures": pd.concat([_failures(table, unread), answer_failures]),
        "models": rated.models(table),
        "settings": pd.DataFrame([settings] if settings else []),
    }
    return {name: frame.reset_index(drop=True) for name, frame in tables.items()}


def _places(table: Table) -> pd.DataFrame:
    """What each row is about."""
    arm = table.choice("arm", ANSWER_ARMS + ANCHOR_ARMS)
    table.refuse(arm.isna() & table.code("excluded_reason").isna(), "arm is blank. Fill it in.")
    is_answer = arm.isin(ANSWER_ARMS)
    generator = table.text("generator")
    table.refuse(generator.isna() & is_answer, "generator is blank, which only an anchor's may be.")
    table.refuse_values(
        arm.isin(ANCHOR_ARMS) & table.code("generator").notna(),
        "generator",
        "Leave it blank: an anchor has none.",
    )
    places = pd.DataFrame(
        {
            "dataset": table.required("dataset") if table.text("dataset").count() else "imported",
            "question_id": table.required("question_id"),
            "generator": generator.where(is_answer),
            "arm": arm,
        }
    )
    table.refuse_lookalikes(places["question_id"], ids=True)
    for column in ("dataset", "generator"):
        table.refuse_lookalikes(places[column])
    return places


def _judgments(table: Table, places: pd.DataFrame) -> pd.DataFrame:
    """Who judged, and how."""
    mode = table.choice("mode", ("blind", "informed", COMPARISON)).fillna("blind")
    table.refuse_values(
        (mode == "informed") & places["arm"].isin((ROUND1, NO_PEER, *ANCHOR_ARMS)),
        "arm",
        "That arm shows no block, so its ratings cannot be informed. Make the mode blind.",
    )
    judge = table.required("judge")
    table.refuse_lookalikes(judge)
    return places.assign(judge=judge, mode=mode)


def _ratings(table: Table, judgments: pd.DataFrame) -> pd.DataFrame:
    ratings = judgments.assign(with_reference=table.boolean("with_reference", default=True))
    table.refuse_duplicates(
        # Only an anchor is rated both with and without the reference.
        ratings.assign(with_reference=ratings["with_reference"] & ratings["generator"].isna()),
        "the {mode} rating of this answer by {judge!r}",
        "Remove one, or tell them apart by dataset or judge.",
    )
    ratings["rating"], ratings["expected_rating"] = _scores(table)
    if "probabilities" in table.cells:
        ratings["probabilities"] = rated.lists(table, "probabilities", _probabilities, pa.float64())
    if "label_mass" in table.cells:
        ratings["label_mass"] = table.number("label_mass")
    return ratings


def _probabilities(cell: object) -> list[float]:
    try:
        return msgspec.convert(
            msgspec.json.decode(cell) if isinstance(cell, str) else cell, FIVE, strict=False
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("give a list of five numbers from 0 to 1, or remove the column.") from error


def _comparisons(table: Table, judgments: pd.DataFrame) -> pd.DataFrame:
    """A judge's scores for a revision and its Round 1 answer, shown side by side."""
    table.refuse_values(
        ~judgments["arm"].str.startswith("peers_"), "arm", "Only a peers arm is compared with Round 1."
    )
    table.refuse_values(
        table.code("rating").notna(), "rating", "Leave it blank: a comparison has two scores."
    )
    table.refuse(table.truth("revision_first").isna(), "revision_first is blank. Give true or false.")
    keys = judgments.drop(columns="mode").assign(revision_first=table.boolean("revision_first", default=True))
    table.refuse_duplicates(keys, "this comparison by {judge!r}")
    scores = pd.DataFrame({name: table.number(name) for name in COMPARISON_SCORES})
    table.refuse(scores.count(axis=1) == 1, "has only one of the two scores. Give both or neither.")
    for name in COMPARISON_SCORES:
        table.refuse_values((scores[name] < 0) | (scores[name] > 10), name, "Give a score from 0 to 10.")
    return keys.join(scores)


def _failures(table: Table, unread: pd.DataFrame) -> pd.DataFrame:
    stage = pd.Series("rating", index=unread.index, dtype="str").mask(unread["generator"].isna(), "anchor")
    return unread[ANSWER].assign(
        model=unread["judge"],
        stage=stage.mask(unread["mode"].isna(), COMPARISON),
        reason=table.text("failure")[unread.index].fillna("blank rating"),
        detail=table.places(unread.index),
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
