"""Pairwise verdicts that were made elsewhere: scores, winners or the judge's raw replies."""

from pathlib import Path

import numpy as np
import pandas as pd

from generation.calls import Failure, Reply
from generation.errors import InputError
from generation.inputs.files.layout import Layout
from generation.inputs.files.pairs import TIE, read_systems
from generation.inputs.files.reader import read_table
from generation.inputs.files.table import Table
from generation.replies import read_verdict

LAYOUT = Layout(
    ("question_id", "judge", "first_system", "second_system"),
    ("first_score", "second_score", "winner", "reply", "finish_reason", "sample", "category", "method"),
)
SCORES = ["first_score", "second_score"]
OUTCOME = [*SCORES, "winner"]
JUDGMENT = ["question_id", "judge", "first_system", "second_system", "method"]
FAILED_SCORE = -1  # what FastChat and FairEval record for a reply that they could not read


def read_verdicts(path: Path) -> dict[str, pd.DataFrame]:
    """The raw tables `pairwise_questions`, `verdicts` and `failures`."""
    table = read_table(path, LAYOUT)
    if not ({"winner", "reply"} & set(table.cells) or set(SCORES) <= set(table.cells)):
        raise InputError(f"{path}: needs the columns first_score and second_score, or winner, or reply.")
    first, second = read_systems(table, "first_system", "second_system")
    verdicts = pd.DataFrame(
        {
            "question_id": table.required("question_id"),
            "judge": table.required("judge"),
            "first_system": first,
            "second_system": second,
            "method": table.choice("method", ("vanilla", "mec")).fillna("vanilla"),
        }
    )
    table.refuse_lookalikes(verdicts["question_id"], ids=True)
    table.refuse_lookalikes(verdicts["judge"])
    table.refuse_lookalikes(first, second)
    verdicts["sample"] = _samples(table, verdicts)
    verdicts[OUTCOME] = _recorded(table, first, second)
    verdicts["reply"] = table.prose("reply")
    reasons = _read_replies(table, verdicts)

    failed = verdicts[verdicts["winner"].isna()]
    failures = failed[["question_id"]].assign(
        model=failed["judge"],
        stage="pairwise",
        reason=reasons.reindex(failed.index).fillna("blank verdict"),
        detail=table.places(failed.index),
    )
    category = table.agreed(table.text("category"), verdicts["question_id"], "this question's category")
    questions = verdicts[["question_id"]].assign(category=category).drop_duplicates()
    tables = {"pairwise_questions": questions, "verdicts": verdicts, "failures": failures}
    return {name: frame.reset_index(drop=True) for name, frame in tables.items()}


def _samples(table: Table, verdicts: pd.DataFrame) -> pd.Series:
    """Counted from 1 within each judgment, in the order of the file's own numbers."""
    sample = table.number("sample")
    table.refuse_values(sample.mod(1) > 0, "sample", "Give a whole number.")
    keys = verdicts.assign(sample=sample.fillna(1))
    table.refuse_duplicates(
        keys,
        "the {method} verdict of {judge!r} on question {question_id!r} with {first_system!r} first",
        "Remove one, or number them in a sample column.",
    )
    return keys.groupby(JUDGMENT, sort=False)["sample"].rank().astype("int64")


def _recorded(table: Table, first: pd.Series, second: pd.Series) -> pd.DataFrame:
    """The scores and the winner, where the file states them."""
    scores = pd.DataFrame({name: table.number(name) for name in SCORES})
    scores = scores.mask((scores == FAILED_SCORE).all(axis=1), axis=0)
    table.refuse(scores.count(axis=1) == 1, "has only one of the two scores. Give both or neither.")
    for name in SCORES:
        table.refuse_values((scores[name] < 0) | (scores[name] > 10), name, "Give a score from 0 to 10.")
    gap = np.sign(scores["first_score"] - scores["second_score"])
    scored = gap.map({1.0: "first", 0.0: TIE, -1.0: "second"}).astype("str")

    written = table.code("winner")
    stated = written.str.lower().where(written.str.lower().isin(("first", "second", TIE)))
    stated = stated.fillna(stated.mask(written == first, "first").mask(written == second, "second"))
    table.refuse_values(
        written.notna() & stated.isna(), "winner", "Use first, second, tie or a system's name."
    )
    table.refuse_values(
        stated.notna() & scored.notna() & (stated != scored), "winner", "The row's scores say otherwise."
    )
    return scores.assign(winner=scored.fillna(stated))


def _read_replies(table: Table, verdicts: pd.DataFrame) -> pd.Series:
    """Fill in the verdicts that the file gives only as a reply. Returns why some stay empty."""
    unread = verdicts["reply"].where(verdicts["winner"].isna()).dropna()
    cut_off = table.text("finish_reason").str.lower().isin(("length", "max_tokens"))
    read, reasons = {}, {}
    for row, text, cut in zip(unread.index, unread, cut_off[unread.index], strict=True):
        verdict = read_verdict(Reply(text, "length" if cut else "stop"))
        if isinstance(verdict, Failure):
            reasons[row] = verdict.reason
        else:
            read[row] = (verdict.first_score, verdict.second_score, verdict.winner)
    outcomes = pd.DataFrame(list(read.values()), index=list(read), columns=OUTCOME)
    verdicts.update(outcomes.astype(verdicts.dtypes[OUTCOME]))
    return pd.Series(reasons, dtype="str")
