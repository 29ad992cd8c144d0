"""A benchmark of judges: pairs whose sides are no systems, with a key that says which side is better."""

from collections.abc import Iterable

import pandas as pd

from generation.inputs.files import judged
from generation.inputs.files.judged import Tables

# By these names the findings and the app know not to rank the two sides.
SYSTEMS = ("response_A", "response_B")
ANNOTATOR = "answer key"


def systems(ids: pd.Series) -> judged.Systems:
    first, second = (pd.Series(name, index=ids.index, dtype="str") for name in SYSTEMS)
    return first, second


def pair_rows(
    ids: pd.Series,
    question: pd.Series,
    answers: Iterable[pd.Series],
    winner: pd.Series,
    category: pd.Series | None = None,
) -> Tables:
    """A pair with a null winner has no label."""
    labels = pd.DataFrame(
        {"question_id": ids, "system_a": SYSTEMS[0], "system_b": SYSTEMS[1], "winner": winner.astype("str")}
    )
    return (
        judged.question_rows(ids, question, category)
        | judged.answer_rows(ids, systems(ids), answers)
        | {"human_labels": labels.dropna().assign(annotator=ANNOTATOR, source="file")}
    )
