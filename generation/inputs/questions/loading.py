"""From a question file to a study's sample."""

from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from generation.errors import InputError
from generation.inputs.files.names import composed
from generation.inputs.files.reader import read_table
from generation.inputs.questions.built_in import BUILT_IN, built_in_file
from generation.inputs.questions.exclusions import clean, exclude_repeats, exclusion_reason
from generation.inputs.questions.layouts import LAYOUTS
from generation.inputs.questions.question import Question
from generation.seeding import seeded_hash


def load_questions(
    dataset: str, source: str, folder: Path, *, limit: int | None, seed: int
) -> list[Question]:
    """The sampled usable questions, then every excluded one. A higher limit only adds to the sample."""
    path = _locate(source, folder)
    questions = exclude_repeats(_read(dataset, path))
    # By the id as it is written: a question's place decides its prompts, and so its stored calls.
    questions.sort(key=lambda question: seeded_hash(seed, "sample", question.question_id))
    questions = [replace(question, question_id=composed(question.question_id)) for question in questions]
    usable = [question for question in questions if question.excluded_reason is None]
    excluded = [question for question in questions if question.excluded_reason is not None]
    if not usable:
        reasons = "; ".join(sorted({str(question.excluded_reason) for question in excluded}))
        raise InputError(f"{path}: none of its questions can be used ({reasons}).")
    return usable[:limit] + excluded


def _locate(source: str, folder: Path) -> Path:
    if source in BUILT_IN:
        return built_in_file(source)
    path = folder / source
    if not path.suffix:
        near = get_close_matches(source.lower(), BUILT_IN, n=1)
        raise InputError(
            f"The questions {source!r} are neither a built-in data set ({', '.join(BUILT_IN)}) "
            f"nor a file such as questions.csv.{f' Did you mean {near[0]!r}?' if near else ''}"
        )
    return path


def _read(dataset: str, path: Path) -> list[Question]:
    table = read_table(path, *LAYOUTS)
    id_column = next((name for name in ("question_id", "id") if name in table.cells), "question_id")
    ids, categories = _values(table.prose(id_column)), _values(table.text("category"))
    questions = {}
    for number, cells in table.cells.to_dict("index").items():
        try:
            row = LAYOUTS[table.layout](
                {name: None if cell != cell else cell for name, cell in cells.items()}
            )
        except ValueError as error:
            raise table.error(number, str(error)) from error
        if not row.text:
            raise table.error(number, f"question is blank. Fill it in, or remove the {table.unit}.")
        correct, wrong = clean(row)
        questions[number] = Question(
            dataset,
            # An id made from the text survives reordering and new rows, as a row number would not.
            ids.get(number) or f"{seeded_hash(*row.text.split()):016x}"[-12:],
            row.text,
            correct,
            wrong,
            categories.get(number),
            exclusion_reason(row, correct, wrong),
        )
    keys = pd.DataFrame(
        {"id": [composed(question.question_id) for question in questions.values()]}, index=list(questions)
    )
    table.refuse_duplicates(keys, "the id {id!r}" if ids else "this question")
    return list(questions.values())


def _values(column: pd.Series) -> dict[int, str]:
    return column.dropna().to_dict()
