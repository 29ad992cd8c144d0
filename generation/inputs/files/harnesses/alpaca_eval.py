"""AlpacaEval. It shuffles each pair before its judge sees it, and does not record how."""

import numpy as np
import pandas as pd

from generation.inputs.files import judged
from generation.inputs.files.judged import Readers, Tables
from generation.inputs.files.layout import Layout
from generation.inputs.files.table import Table

EVEN = 1.5  # a preference runs from 1, for output_1, to 2
OLD_EVEN, FAILED = 0, -1


def _outputs(table: Table) -> Tables:
    ids, text = _ids(table), table.verbatim("output")
    table.refuse(text.isna(), 'output is null or absent. Give it, or "" if the system really said nothing.')
    return _questions(table, ids) | judged.answer_rows(ids, [table.text("generator")], [text])


def _annotations(table: Table) -> Tables:
    ids, systems = _ids(table), judged.read_systems(table, "generator_1", "generator_2")
    preference = table.number("preference").replace({OLD_EVEN: EVEN, FAILED: np.nan})
    table.refuse_values((preference - EVEN).abs() > 0.5 + 1e-6, "preference", "Give a number from 1 to 2.")
    winner = np.sign(preference - EVEN).map({-1.0: "first", 0.0: "tie", 1.0: "second"}).astype("str")
    games = [judged.game(winner)]
    return (
        _questions(table, ids)
        | judged.answer_rows(ids, systems, map(table.verbatim, ("output_1", "output_2")))
        | judged.verdict_rows(table, ids, table.required("annotator"), systems, games, order_known=False)
    )


ANSWERS: Readers = {Layout(("instruction", "output"), (), ("generator", "dataset")): _outputs}
VERDICTS: Readers = {
    Layout(
        ("instruction", "generator_1", "generator_2", "annotator", "preference"),
        ("output_1", "output_2"),
        ("dataset",),
    ): _annotations
}


def _ids(table: Table) -> pd.Series:
    instructions = table.required("instruction")
    digests = {text: judged.text_id(*text.split()) for text in instructions.unique()}
    return instructions.map(digests).astype("str")


def _questions(table: Table, ids: pd.Series) -> Tables:
    return judged.question_rows(ids, table.prose("instruction"), table.text("dataset"))
