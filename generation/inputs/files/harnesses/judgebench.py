"""JudgeBench. One model wrote both answers of a pair, and the label says which is correct."""

import pandas as pd

from generation.inputs.files import judged
from generation.inputs.files.harnesses import keyed
from generation.inputs.files.harnesses.arena_hard import game_columns, listed_games
from generation.inputs.files.harnesses.keyed import SYSTEMS
from generation.inputs.files.judged import Readers, Tables
from generation.inputs.files.layout import Layout
from generation.inputs.files.table import Table

LABELS = {"A>B": SYSTEMS[0], "B>A": SYSTEMS[1]}
PAIR = ("pair_id", "question", *SYSTEMS)
MODELS = game_columns("judgments", "judgment.judge_model")


def _pairs(table: Table) -> Tables:
    ids, winner = table.required("pair_id"), table.code("label").map(LABELS).astype("str")
    table.refuse_values(table.code("label").notna() & winner.isna(), "label", "Use A>B or B>A.")
    question = table.required("question", prose=True)
    return keyed.pair_rows(ids, question, map(table.verbatim, SYSTEMS), winner, table.text("source"))


def _judgments(table: Table) -> Tables:
    games = listed_games(table, "judgments", "decision", "judgment.response")
    ids = table.required("pair_id")
    return _pairs(table) | judged.verdict_rows(table, ids, _judge(table), keyed.systems(ids), games)


QUESTIONS: Readers = {Layout(PAIR, ("label",), ("source",)): _pairs}
VERDICTS: Readers = {
    Layout(
        (*PAIR, "judge_name", "judgments.length"),
        ("label",),
        ("source", *MODELS, *game_columns("judgments", "decision", "judgment.response")),
    ): _judgments
}


def _judge(table: Table) -> pd.Series:
    """A model with a way of prompting it. A pair whose calls all failed names only the second."""
    prompting, model = table.required("judge_name"), table.text(MODELS[0]).fillna(table.text(MODELS[1]))
    models = model.groupby(prompting)
    table.refuse(
        model.isna() & (models.transform("nunique") > 1),
        "does not say which of the file's models failed. Keep each judge in a file of its own.",
    )
    return (model.fillna(models.transform("first")) + " (" + prompting + ")").fillna(prompting)
