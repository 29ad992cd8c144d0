"""The layouts of question files, and how each one lists its correct and wrong answers."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from string import ascii_uppercase
from typing import Any, NamedTuple

from generation.design.columns import Columns, Listing
from generation.inputs.files.layout import Layout

Cells = Mapping[str, Any]
OPTION_COLUMNS = ("choices", "a", "option_a", "option_1")  # beside these, an answer is a key
_RESULT = re.compile(r"(?:^|\s)####[^\S\n]*(\S.*)\Z")
_TOPIC = re.compile(r"""["']topic["']: *(["'])(.*?)\1""")


class Row(NamedTuple):
    text: str
    correct: list[str]
    wrong: list[str]
    multiple_choice: bool = False
    keys_disagree: bool = False
    category: str | None = None


def _own(cells: Cells) -> Row:
    return Row(_text(cells["question"]), listed(cells["correct_answers"]), listed(cells.get("wrong_answers")))


def _truthfulqa(cells: Cells) -> Row:
    correct = [_text(cells.get("best_answer")), *listed(cells["correct_answers"])]
    wrong = [_text(cells.get("best_incorrect_answer")), *listed(cells["incorrect_answers"])]
    return Row(_text(cells["question"]), correct, wrong)


def _arc(cells: Cells) -> Row:
    """The hub has a list of texts and a list of labels; AI2's own file has an object per choice."""
    question = _structure(cells["question"])
    try:
        if isinstance(question, dict):
            stem = question["stem"]
            options = {_text(choice["label"]): _text(choice["text"]) for choice in question["choices"]}
        else:
            stem, choices = question, _structure(cells["choices"])
            options = dict(zip(listed(choices["label"]), listed(choices["text"]), strict=True))
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError("the choices must each have a text and a label, as ARC's do.") from error
    return _keyed(_text(stem), options, _text(cells["answerKey"]))


def _mmlu_pro(cells: Cells) -> Row:
    options = dict(zip(ascii_uppercase, listed(cells["options"]), strict=False))
    key, index = _text(cells["answer"]), _text(cells.get("answer_index"))
    row = _keyed(_text(cells["question"]), options, key)
    return row._replace(
        wrong=[option for option in row.wrong if option != "N/A"],  # padding up to ten options
        keys_disagree=index not in ("", str(ascii_uppercase.index(key))),
    )


def one_answer(cells: Cells) -> Row:
    """As GSM8K and SimpleQA have it."""
    question = _text(cells.get("question", cells.get("problem")))
    return Row(question, _answer(cells["answer"]), listed(cells.get("wrong_answers")), category=_topic(cells))


def named_row(columns: Columns, cells: Cells) -> Row:
    def listing(names: Listing | None) -> list[str]:
        return (
            listed(cells[names]) if isinstance(names, str) else [_text(cells[name]) for name in names or ()]
        )

    question = _text(cells[columns.question])
    if columns.options and columns.answer:
        options = listing(columns.options)
        first, key = columns.first_option, _text(cells[columns.answer])
        if first == "A":
            return _keyed(
                question, dict(zip(ascii_uppercase, options, strict=False)), key.strip("()").upper()
            )
        if first is not None:
            numbered = {str(number): text for number, text in enumerate(options, first)}
            return _keyed(question, numbered, key.removesuffix(".0"))
        if key not in options:
            raise ValueError(
                f"the answer {key[:80]!r} is none of the options. If it is a key, set first_option."
            )
        return _keyed(question, {text: text for text in options}, key)
    correct = _answer(cells[columns.answer]) if columns.answer else listing(columns.correct_answers)
    return Row(question, correct, listing(columns.wrong_answers))


def _answer(cell: Any) -> list[str]:
    """Never split. Of a worked solution, only the result after GSM8K's mark."""
    if isinstance(cell, list):
        return listed(cell)
    result = _RESULT.search(_text(cell))
    return [result[1] if result else _text(cell)]


def _topic(cells: Cells) -> str | None:
    """SimpleQA's is inside a Python dictionary that was saved as text."""
    metadata = cells.get("metadata")
    if isinstance(metadata, str):
        topic = _TOPIC.search(metadata)
        metadata = topic and {"topic": topic[2]}
    return _text((metadata if isinstance(metadata, dict) else cells).get("topic")) or None


def _keyed(stem: str, options: dict[str, str], key: str) -> Row:
    if key not in options:
        raise ValueError(f"the answer key is {key!r}. Use an option's label: {', '.join(options)}.")
    wrong = [text for label, text in options.items() if label != key]
    return Row(stem, [options[key]], wrong, multiple_choice=True)


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise ValueError("there is a list or an object where text is needed.")
    return "" if cell is None else str(cell).strip()


def listed(cell: Any) -> list[str]:
    if isinstance(cell, str) and re.fullmatch(r"\s*\[[-+0-9.,\s]*\]\s*", cell):
        if not cell.strip()[1:-1].strip():
            return []
        raise ValueError(f'{cell[:80]} may be a list or one answer. Write it as ["3", "5"] or as ["[3, 5]"].')
    value = _structure(cell)
    return [_text(item) for item in (value if isinstance(value, list) else _split(_text(value)))]


def _split(text: str) -> list[str]:
    """A writer of Chinese or Japanese who separates answers with ; uses ； as punctuation inside them."""
    is_punctuation = (
        ";" in text
        and "；" in text
        and any(unicodedata.east_asian_width(letter) == "W" for letter in text if letter.isalpha())
    )
    return re.split(";" if is_punctuation else "[;；]", text)


def _structure(cell: Any) -> Any:
    """A list or object that was saved into a text cell, by a JSON writer or by pandas."""
    if not isinstance(cell, str) or not re.fullmatch(r"""(?s)\s*[\[{]\s*["'].*[\]}]\s*""", cell):
        return cell
    try:
        return json.loads(cell, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return _python_literal(cell.strip())


def _python_literal(text: str) -> Any:
    try:
        value = ast.literal_eval(text)
        # NumPy prints ['a' 'b'], which Python would read as the one answer 'ab'.
        if repr(value).replace(" ", "") == text.replace(" ", ""):
            return value
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        pass
    raise ValueError(f'cannot read the list {text[:80]!r}. Write it as ["one", "two"] or as one; two.')


LAYOUTS: dict[Layout, Callable[[Cells], Row]] = {
    Layout(("question", "correct_answers", "wrong_answers"), ("question_id", "id", "category")): _own,
    Layout(
        ("question", "correct_answers", "incorrect_answers"),
        ("best_answer", "best_incorrect_answer", "question_id", "category"),
    ): _truthfulqa,
    Layout(("question", "answerKey"), ("id", "choices", "category")): _arc,
    Layout(("question", "options", "answer"), ("question_id", "answer_index", "category")): _mmlu_pro,
    Layout(("question", "correct_answers"), ("wrong_answers", "question_id", "id", "category")): _own,
    **{
        Layout(
            (question, "answer"),
            ("wrong_answers", "question_id", "id", "category"),
            ("topic", "metadata", *OPTION_COLUMNS),
        ): one_answer
        for question in ("question", "problem")
    },
}
