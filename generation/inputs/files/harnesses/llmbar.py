"""LLMBar. Its labels say which output follows the instruction, and only a result's folders name the judge."""

from pathlib import Path

import pandas as pd

from generation.inputs.files import judged
from generation.inputs.files.harnesses import keyed
from generation.inputs.files.judged import Readers, Tables
from generation.inputs.files.layout import Layout
from generation.inputs.files.names import composed
from generation.inputs.files.table import Table

OUTPUTS = ("output_1", "output_2")
PAIR = ("input", *OUTPUTS)
# The earlier items of `results` are the steps of a prompt that lead up to the verdict.
WINNERS, REPLIES = (
    [f"results.-1.swap = {swapped}.{part}" for swapped in (False, True)]
    for part in ("winner", "completion.0")
)
GRADE = "results.-1.score_1.0"


def naming_parts(path: Path) -> tuple[str, ...]:
    """The end of a path that a copy must keep: the file's name, and any folders that name its judge."""
    parts = (*path.parent.resolve().parts[-3:], path.name)
    return parts if (parts[0], parts[-1]) == ("evaluators", "result.json") and len(parts) == 4 else parts[-1:]


def _pairs(table: Table) -> Tables:
    label = table.choice("label", ("1", "2"))
    winner = label.map(dict(zip("12", keyed.SYSTEMS, strict=True)))
    question = table.required("input", prose=True)
    return keyed.pair_rows(_ids(table), question, map(table.verbatim, OUTPUTS), winner)


def _results(table: Table) -> Tables:
    table.refuse(
        table.verbatim(GRADE).notna(),
        "compares two grades that were given one answer at a time. Leave out the Rating prompts.",
    )
    # A winner is the output's own number, wherever it was shown.
    games = [
        judged.game(
            table.choice(winner, ("1", "2")).map(dict(zip(shown, ("first", "second"), strict=True))),
            table.prose(reply),
            swapped=shown == "21",
        )
        for winner, reply, shown in zip(WINNERS, REPLIES, ("12", "21"), strict=True)
    ]
    ids = _ids(table)
    judge = pd.Series(_judge(table.path), index=ids.index, dtype="str")
    return _pairs(table) | judged.verdict_rows(table, ids, judge, keyed.systems(ids), games)


QUESTIONS: Readers = {Layout(PAIR, ("label",)): _pairs}
VERDICTS: Readers = {Layout((*PAIR, "results.length"), ("label",), (*WINNERS, *REPLIES, GRADE)): _results}


def _ids(table: Table) -> pd.Series:
    """The files have none, and one instruction may come with several pairs."""
    texts = zip(*(table.verbatim(column).fillna("") for column in PAIR), strict=True)
    return pd.Series([judged.text_id(*pair) for pair in texts], index=table.cells.index, dtype="str")


def _judge(path: Path) -> str:
    folders = naming_parts(path)[1:-1]
    return composed("{} ({})".format(*folders) if folders else path.stem)
