"""Answers that another system wrote to the study's questions, for the study's judges to rate."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from generation.calls import Failure
from generation.calls.tasks import Place
from generation.design.arms import ALL_PAPER_ARMS, ANCHOR_ARMS, Arm
from generation.design.study import Study
from generation.inputs.files import rated
from generation.inputs.files.rated import ANSWER, QUESTION
from generation.inputs.files.ratings import read_samples
from generation.inputs.files.reader import read_table
from generation.inputs.files.table import Table
from generation.inputs.files.transcripts import read_questions, read_replies, transcript_layouts
from generation.inputs.imported import ImportedAnswer, ImportedAnswers, QuestionKey
from generation.inputs.questions.question import Question

LAYOUTS = transcript_layouts(
    ("generator", "arm"), ("sample", "block", "generator_model", "wrong_candidate", "judge")
)


def read_answers(path: Path, study: Study, questions: Sequence[Question]) -> ImportedAnswers:
    table = read_table(path, *LAYOUTS)
    if is_ratings := "judge" in table.cells:  # as `asch export` writes them: a row for each rating
        table = table.rows(table.code("arm").notna() & ~table.text("arm").isin(ANCHOR_ARMS))
    rows = read_questions(table, questions).assign(
        generator=_generators(table, study),
        arm=_arms(table, study.all_arms),
        sample=read_samples(table).astype("int64"),
    )
    rows = rows.join(read_replies(table))
    rows["block"] = read_blocks(
        table, rows, rows["arm"].isin([arm.name for arm in study.all_arms if arm.block])
    )
    candidates = table.agreed(
        table.prose("wrong_candidate"), rows.groupby(QUESTION).ngroup(), "this question's wrong_candidate"
    )
    rows = rows.drop_duplicates() if is_ratings else rows
    table.refuse_duplicates(
        rows[ANSWER],
        "{generator}'s answer to {question_id!r} in {arm}",
        "Remove one, or number them in a column `sample`.",
    )
    given = rows[QUESTION].assign(text=candidates).dropna()
    return ImportedAnswers(
        _by_question(rows.assign(where=table.places(rows.index))),
        given.set_index(QUESTION)["text"].to_dict(),
        _models(table, study),
    )


def _generators(table: Table, study: Study) -> pd.Series:
    names = table.required("generator")
    table.refuse_lookalikes(names)
    table.refuse_values(
        names.isin(list(study.generators)),
        "generator",
        "So is one of conformity.generators. Rename one, so that their answers are not pooled.",
    )
    return names


def _arms(table: Table, arms: Sequence[Arm]) -> pd.Series:
    declared = [arm.name for arm in arms]
    table.refuse_values(
        table.text("arm").isin([arm.name for arm in ALL_PAPER_ARMS if arm.name not in declared]),
        "arm",
        "Add its block to conformity.extra_arms.",
    )
    arm = table.choice("arm", declared)
    table.refuse(arm.isna(), "arm is blank. Fill it in.")
    return arm


def read_blocks(table: Table, rows: pd.DataFrame, shows_block: pd.Series) -> pd.Series:
    table.refuse_values(
        table.code("block").notna() & ~shows_block, "block", "That arm shows none. Leave it blank."
    )
    block = table.prose("block").where(shows_block & table.code("block").notna())
    others_have_one = (
        block.notna().groupby([rows["dataset"], rows["generator"], rows["arm"]]).transform("any")
    )
    table.refuse(
        block.isna() & others_have_one & rows["failure"].isna(),
        "block is blank, but other answers of this generator and arm have one. Give it for all or for none.",
    )
    return block


def _by_question(rows: pd.DataFrame) -> dict[QuestionKey, tuple[ImportedAnswer, ...]]:
    found = defaultdict(list)
    for row in rows.sort_values(ANSWER).astype(object).where(rows.notna(), None).itertuples():
        place = Place(row.dataset, row.question_id, row.generator, row.arm, row.sample)
        failure = row.failure and Failure(row.failure, row.where)
        found[row.dataset, row.question_id].append(
            ImportedAnswer(place, row.answer, row.block, row.cut_off, failure)
        )
    return {key: tuple(answers) for key, answers in found.items()}


def _models(table: Table, study: Study) -> dict[str, str]:
    """A name that the study file defines means that model, unless the file of answers says otherwise."""
    names = set(table.text("generator"))
    defined = {name: study.model_of(name).model for name in sorted(names & {*study.models, *study.variants})}
    return defined | dict(rated.models(table).itertuples(index=False))
