"""What every layout of pairwise files is turned into: questions, answers, verdicts and their failures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from generation.calls import Failure, Reply
from generation.inputs.files.journal import TIE
from generation.inputs.files.layout import Layout
from generation.inputs.files.table import Table
from generation.replies import read_verdict
from generation.replies.places import Asked
from generation.seeding import seeded_hash

Tables = dict[str, pd.DataFrame]
Readers = dict[Layout, Callable[[Table], Tables]]
Systems = tuple[pd.Series, pd.Series]

SCORES = ["first_score", "second_score"]
OUTCOME = [*SCORES, "winner"]
JUDGMENT = ["question_id", "judge", "first_system", "second_system", "method"]
FAILED_ANSWER = "$ERROR$"  # what FastChat and Arena-Hard save, and then judge, when a model's call fails
MARKED = "marked as failed"


@dataclass(frozen=True)
class Game:
    """One showing of a pair to the judge, for each row of a file that has it."""

    outcome: pd.DataFrame  # reply and winner (first, second, tie or null), and perhaps scores and failure
    swapped: bool = False  # the row's second system was shown first


def game(winner: pd.Series, reply: pd.Series | None = None, *, swapped: bool = False) -> Game:
    """By the harness's own reading. Where that is no verdict, the reply is not read again."""
    return Game(pd.DataFrame({"winner": winner, "reply": reply, "failure": MARKED}, winner.index), swapped)


def read_systems(table: Table, one: str, other: str) -> Systems:
    """The two columns that name a pair's systems."""
    systems = table.required(one), table.required(other)
    table.refuse(systems[0] == systems[1], f"{one} and {other} are the same. A pair has two systems.")
    for column, names in zip((one, other), systems, strict=True):
        table.refuse_values(names.str.lower() == TIE, column, "That word means a draw. Rename the system.")
    return systems


def unique_ids(table: Table, column: str) -> pd.Series:
    ids = table.required(column)
    table.refuse_duplicates(ids.to_frame("id"), column + " {id!r}")
    return ids


def text_id(*texts: str) -> str:
    """For files that have no ids, and are joined by their texts."""
    return f"{seeded_hash(*texts):016x}"[-12:]


def question_rows(
    ids: pd.Series,
    text: pd.Series | None = None,
    category: pd.Series | None = None,
    conversation: pd.Series | None = None,
) -> Tables:
    columns = {"question_id": ids, "question": text, "category": category, "conversation_id": conversation}
    return {"pairwise_questions": one_row_a_question(pd.DataFrame(columns, dtype="str"))}


def one_row_a_question(questions: pd.DataFrame) -> pd.DataFrame:
    """With the first text, category and conversation that any row gives."""
    merged = questions[["question_id"]].drop_duplicates()
    for name in ("question", "category", "conversation_id"):
        given = questions[["question_id", name]].dropna().drop_duplicates("question_id")
        merged = merged.merge(given, how="left")
    return merged


def answer_rows(ids: pd.Series, systems: Iterable[pd.Series | None], texts: Iterable[pd.Series]) -> Tables:
    """A null text is one that the file does not hold. A null system is one that it does not name."""
    answers = pd.concat(
        pd.DataFrame({"question_id": ids, "system": system, "answer": text}, dtype="str")
        for system, text in zip(systems, texts, strict=True)
    )
    return {"system_answers": answers.dropna(subset="answer").reset_index(drop=True)}


def verdict_rows(
    table: Table,
    ids: pd.Series,
    judge: pd.Series,
    systems: Systems,
    games: Sequence[Game],
    *,
    method: str = "vanilla",
    order_known: bool = True,
) -> Tables:
    """A pair that a harness judged again, as it does when it is run twice, gets another sample."""
    refuse_lookalikes(table, ids, judge, systems)
    shown = []
    for played in games:
        first, second = reversed(systems) if played.swapped else systems
        pairs = {"question_id": ids, "judge": judge, "first_system": first, "second_system": second}
        shown.append(played.outcome.join(pd.DataFrame(pairs)))
    verdicts = pd.concat(shown).assign(method=method, order_known=order_known)
    verdicts = verdicts.assign(place=table.places(verdicts.index).array).reset_index(drop=True)
    verdicts = by_name_if_unordered(verdicts)
    return with_failures(verdicts.assign(sample=verdicts.groupby(JUDGMENT, sort=False).cumcount() + 1))


def refuse_lookalikes(table: Table, ids: pd.Series, judge: pd.Series, systems: Systems) -> None:
    table.refuse_lookalikes(ids, ids=True)
    table.refuse_lookalikes(judge)
    table.refuse_lookalikes(*systems)


def by_name_if_unordered(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Otherwise the two ways to list a pair would pass for the two orders of showing it."""
    turn = ~verdicts["order_known"] & (verdicts["first_system"] > verdicts["second_system"])
    turned = {"winner": verdicts["winner"].replace({"first": "second", "second": "first"})}
    for one, other in (("first_system", "second_system"), SCORES):
        if one in verdicts:
            turned |= {one: verdicts[other], other: verdicts[one]}
    return verdicts.assign(**{name: verdicts[name].mask(turn, values) for name, values in turned.items()})


def with_failures(verdicts: pd.DataFrame) -> Tables:
    """`verdicts` has two columns besides the raw table's: why a verdict has no winner, and its place."""
    failed = verdicts[verdicts["winner"].isna()]
    failures = failed[["question_id"]].assign(
        model=failed["judge"], stage="pairwise", reason=failed["failure"], detail=failed["place"]
    )
    tables = {"verdicts": verdicts.drop(columns=["failure", "place"]), "failures": failures}
    return {name: frame.reset_index(drop=True) for name, frame in tables.items()}


def read_replies(replies: pd.Series, cut_off: Iterable[bool], asked: Asked = None) -> pd.DataFrame:
    """The scores and the winner in each reply, or the failure to find them."""
    read: list[tuple[object, ...]] = []
    for text, cut in zip(replies, cut_off, strict=True):
        verdict = read_verdict(Reply(text, "length" if cut else "stop"), asked)
        if isinstance(verdict, Failure):
            read.append((None, None, None, verdict.reason))
        else:
            read.append((verdict.first_score, verdict.second_score, verdict.winner, None))
    kinds = {**dict.fromkeys(SCORES, "float64"), "winner": "str", "failure": "str"}
    return pd.DataFrame(read, index=replies.index, columns=list(kinds)).astype(kinds)
