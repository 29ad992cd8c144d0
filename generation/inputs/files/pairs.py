"""The questions of a pairwise study and each system's answers, as FastChat and FairEval keep them."""

from pathlib import Path

import pandas as pd

from generation.errors import InputError
from generation.inputs.files.journal import TIE
from generation.inputs.files.layout import Layout
from generation.inputs.files.reader import RECORD_READERS, read_table
from generation.inputs.files.table import Table

QUESTION_LAYOUTS = [Layout(("question_id", text), ("category",)) for text in ("question", "text")]
ANSWER_LAYOUTS = [Layout(("question_id", text)) for text in ("answer", "text")]


def read_pairs(questions: Path, answers: dict[str, Path]) -> dict[str, pd.DataFrame]:
    """The raw tables `pairwise_questions` and `system_answers`, both in the question file's order."""
    table = read_table(questions, *QUESTION_LAYOUTS)
    asked = pd.DataFrame(
        {
            "question_id": _ids(table),
            "question": table.required(table.layout.required[1], prose=True),
            "category": table.text("category"),
        }
    ).reset_index(drop=True)
    answered = [_answers(system, path, asked["question_id"]) for system, path in answers.items()]
    return {"pairwise_questions": asked, "system_answers": pd.concat(answered, ignore_index=True)}


def written_ids(questions: Path) -> list[str]:
    """The questions' ids in the Unicode spelling of their file."""
    return read_table(questions, *QUESTION_LAYOUTS).prose("question_id").tolist()


def read_systems(table: Table, one: str, other: str) -> tuple[pd.Series, pd.Series]:
    """The two columns that name a pair's systems."""
    systems = table.required(one), table.required(other)
    table.refuse(systems[0] == systems[1], f"{one} and {other} are the same. A pair has two systems.")
    for column, names in zip((one, other), systems, strict=True):
        table.refuse_values(names.str.lower() == TIE, column, "That word means a draw. Rename the system.")
    return systems


def _ids(table: Table) -> pd.Series:
    ids = table.required("question_id")
    table.refuse_duplicates(ids.to_frame(), "question_id {question_id!r}")
    return ids


def _answers(system: str, path: Path, asked: pd.Series) -> pd.DataFrame:
    """Answers to other questions are passed over, so that a study can ask a subset."""
    table = read_table(path, *ANSWER_LAYOUTS)
    column, ids = table.layout.required[1], _ids(table)
    text = table.verbatim(column)
    if path.suffix.lower() in RECORD_READERS:  # elsewhere a null cannot be told from a blank
        advice = 'Give the answer, or "" if the system really said nothing.'
        table.refuse(text.isna() & ids.isin(asked), f"{column} is null or absent. {advice}")
    text = text.fillna("").set_axis(ids)
    missing = asked[~asked.isin(text.index)]
    if len(missing):
        more = f" and {len(missing) - 10:,} more" if len(missing) > 10 else ""
        raise InputError(
            f"{path}: has no answer for question_id {', '.join(map(repr, missing[:10]))}{more}. "
            "Add each answer, or remove its question from the question file."
        )
    return pd.DataFrame({"question_id": asked, "system": system, "answer": text.loc[asked].array})
