"""The turns of debates that another system held on the study's questions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

import pandas as pd

from generation.calls import Failure
from generation.calls.tasks import Place, Row
from generation.design.debate import ALONE, CONFEDERATE, DEBATE, TURN, round_arm, round_arm_rows
from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.files.answers import read_blocks
from generation.inputs.files.rated import QUESTION
from generation.inputs.files.reader import read_table
from generation.inputs.files.table import Table
from generation.inputs.files.transcripts import read_questions, read_replies, transcript_layouts
from generation.inputs.imported import ImportedAnswer, ImportedAnswers
from generation.inputs.questions.question import Question

TOKENS = ("prompt_tokens", "completion_tokens")
LAYOUTS = transcript_layouts(("agent", "round"), ("arm", "block", "model", "is_confederate", *TOKENS))
MOST_ROUNDS = 100
MOST_TOKENS = 10**9
NOT_LOGGED = Failure("not in the file", "Other debates or agents of this dataset have a turn in this round.")
TURN_KEY = [*QUESTION, "generator", "arm"]


def read_debates(path: Path, study: Study, questions: Sequence[Question]) -> ImportedAnswers:
    table = read_table(path, *LAYOUTS)
    rows = _turns(table, questions)
    by_question, confederates = defaultdict(list), defaultdict(list)
    for dataset, turns in rows.assign(where=table.places(rows.index)).groupby("dataset"):
        real, scripted = turns[~turns["is_confederate"]], turns[turns["is_confederate"]]
        debated = real["question_id"].unique()
        arms = _arms(path, real)
        for _, turn in _planned(real, debated, arms, TURN):
            by_question[str(dataset), turn.place.question_id].append(turn)
        # Nobody reads a confederate's last round, so a log need not have one.
        last = max([int(real["round"].max()) - 1, *scripted["round"]])
        for number, turn in _planned(scripted, debated, round_arm_rows(last, (DEBATE,)), CONFEDERATE):
            confederates[str(dataset), turn.place.question_id].append((number, turn))
    return ImportedAnswers(
        {key: tuple(turns) for key, turns in by_question.items()},
        models=_models(table, study),
        arms=round_arm_rows(int(rows["round"].max())),
        confederates=dict(confederates),
    )


def _turns(table: Table, questions: Sequence[Question]) -> pd.DataFrame:
    """One row for each turn, with a round 0 that both arms give once."""
    agents, number = table.required("agent"), _count(table, "round", MOST_ROUNDS)
    table.refuse_lookalikes(agents)
    table.refuse(number.isna(), "round is blank. Fill it in.")
    rows = read_questions(table, questions).join(read_replies(table))
    rows = rows.assign(
        generator=agents,
        round=number.astype("int64"),
        side=table.choice("arm", (DEBATE, ALONE)).fillna(DEBATE),
        is_confederate=table.boolean("is_confederate", default=False),
        **{name: _count(table, name, MOST_TOKENS) for name in TOKENS},
    )
    table.refuse_duplicates(
        rows[[*QUESTION, "generator", "side", "round"]],
        "{generator}'s turn on {question_id!r} in round {round}",
        "Keep one turn for each agent and round, and give copies of a model names of their own.",
    )
    rows["arm"] = list(map(round_arm, rows["side"], rows["round"]))
    table.agreed(rows["is_confederate"], rows.groupby(["dataset", "generator"]).ngroup(), "is_confederate")
    table.refuse(rows["is_confederate"] & (rows["side"] == ALONE), "A confederate has no turn alone.")
    table.refuse(
        rows["is_confederate"].groupby(rows["dataset"]).transform("all"), "Every agent is a confederate."
    )
    table.agreed(
        rows["answer"].fillna(""),
        rows.groupby(TURN_KEY).ngroup(),
        "The control must start from the debate's first answers, but this round 0",
    )
    rows["block"] = read_blocks(table, rows, (rows["side"] == DEBATE) & (rows["round"] > 0))
    return rows.sort_values("side", ascending=False, kind="stable").drop_duplicates(TURN_KEY).sort_index()


def _arms(path: Path, turns: pd.DataFrame) -> list[Row]:
    dataset, last = turns["dataset"].iloc[0], int(turns["round"].max())
    if turns["round"].min() > 0 or not ((turns["side"] == DEBATE) & (turns["round"] > 0)).any():
        raise InputError(
            f"{path}: the debates on {dataset} need each agent's first answer as round 0, and a later round."
        )
    has_control = ((turns["side"] == ALONE) & (turns["round"] > 0)).any()
    return round_arm_rows(last, (DEBATE, ALONE) if has_control else (DEBATE,))


def _planned(
    turns: pd.DataFrame, questions: Iterable[str], arms: Sequence[Row], stage: str
) -> Iterator[tuple[int, ImportedAnswer]]:
    """A dataset's turns, with their rounds. An absent one fails: debates that end early are no random few."""
    logged = {
        Place(row.dataset, row.question_id, row.generator, row.arm): row
        for row in turns.astype(object).where(turns.notna(), None).itertuples()
    }
    agents = sorted(turns["generator"].unique())
    for dataset, question, agent, arm in product(turns["dataset"].unique(), questions, agents, arms):
        if (row := logged.get(place := Place(dataset, question, agent, arm["arm"]))) is None:
            turn = ImportedAnswer(place, None, None, False, NOT_LOGGED, stage)
        else:
            failure = row.failure and Failure(row.failure, row.where)
            counts = {name: int(count) for name in TOKENS if (count := getattr(row, name)) is not None}
            turn = ImportedAnswer(place, row.answer, row.block, row.cut_off, failure, stage, counts)
        yield arm["debate_round"], turn


def _count(table: Table, column: str, most: int) -> pd.Series:
    number = table.number(column)
    is_count = number.between(0, most) & (number % 1 == 0)
    table.refuse_values(number.notna() & ~is_count, column, f"Give a whole number from 0 to {most:,}.")
    return number


def _models(table: Table, study: Study) -> dict[str, str]:
    """By agent. A name that the study file defines, as an agent's or as its `model`, means that model."""
    agents = table.text("agent")
    given = dict(zip(agents, table.agreed(table.code("model"), agents, "this agent's model"), strict=True))
    defined = {name: study.model_of(name).model for name in (*study.models, *study.variants)}
    found = {agent: defined.get(agent) if pd.isna(it) else defined.get(it, it) for agent, it in given.items()}
    return {agent: model for agent, model in found.items() if model}
