"""A user's table, read column by column. Every complaint names the file and the row."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from generation.errors import InputError
from generation.inputs.files.layout import Layout, spelling_key
from generation.inputs.files.names import composed

# How R, pandas, SQL and spreadsheets write "no value". In a column of free text these are text.
NO_VALUE = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none")
BOOLEANS = {
    **dict.fromkeys(("true", "yes", "1", "t", "y", "1.0"), "true"),
    **dict.fromkeys(("false", "no", "0", "f", "n", "0.0"), "false"),
}


@dataclass(frozen=True)
class Table:
    path: Path
    layout: Layout
    cells: pd.DataFrame  # text, or the lists and objects of JSON and Parquet; indexed by row number
    unit: str = "row"  # what the index counts

    def rows(self, chosen: pd.Series) -> "Table":
        return replace(self, cells=self.cells[chosen])

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.unit} {row}: {problem}")

    def places(self, rows: pd.Index) -> pd.Series:
        """Where these rows are, without the folder, which does not belong in published results."""
        return f"{self.path.name}, {self.unit} " + rows.to_series().astype("str")

    def refuse(self, bad: pd.Series, problem: str | Callable[[int], str]) -> None:
        """Stop at the first row where `bad` is true."""
        if count := int(bad.sum()):
            row = int(bad.idxmax())
            others = f" The same goes for {count - 1:,} more." if count > 1 else ""
            raise self.error(row, (problem if isinstance(problem, str) else problem(row)) + others)

    def refuse_values(self, bad: pd.Series, column: str, advice: str) -> None:
        self.refuse(bad, lambda row: f"{column} is {str(self.cells.at[row, column])[:80]!r}. {advice}")

    def refuse_duplicates(self, keys: pd.DataFrame, what: str, advice: str = "Remove one of them.") -> None:
        def problem(row: int) -> str:
            same = (keys.eq(keys.loc[row]) | (keys.isna() & keys.loc[row].isna())).all(axis=1)
            shown = what.format_map(keys.loc[row].to_dict())
            return f"{shown} is already in {self.unit} {same.idxmax()}. {advice}"

        self.refuse(keys.duplicated(), problem)

    def refuse_lookalikes(self, *columns: pd.Series, ids: bool = False) -> None:
        """`GPT-4` beside `gpt-4`, or the id 1 beside 1.0, would silently count as two."""
        names = pd.concat([column.dropna().drop_duplicates() for column in columns])
        names = names.sort_index(kind="stable").drop_duplicates()
        keys = names.str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)
        if not ids:  # generated ids may differ by case alone
            keys = keys.str.normalize("NFKC").str.lower().str.rstrip(".")
        if (again := keys.duplicated()).any():
            at = int(again.argmax())
            first = int((keys == keys.iloc[at]).argmax())
            raise self.error(
                names.index[at],
                f"{names.iloc[at]!r} is nearly {names.iloc[first]!r} of {self.unit} {names.index[first]}. "
                "Spell them the same, or make them more different.",
            )

    def agreed(self, values: pd.Series, groups: pd.Series, what: str) -> pd.Series:
        """For each row, the one value that its group's rows give. Blank cells give none."""
        given = values.dropna()
        given_groups = groups[given.index]
        firsts = given_groups.drop_duplicates()
        source = groups.map(pd.Series(firsts.index, index=firsts.array))
        agreed = given.reindex(source).set_axis(values.index)
        self.refuse(
            values.notna() & (values != agreed),
            lambda row: f"{what} differs from that in {self.unit} {int(source[row])}. Make them the same.",
        )
        return agreed

    def verbatim(self, column: str) -> pd.Series:
        """The column's text as it is, null where the file has no cell."""
        if column not in self.cells:
            return pd.Series(None, index=self.cells.index, dtype="str")
        cells = self.cells[column]
        if cells.dtype == object:
            nested = cells.map(lambda cell: isinstance(cell, list | dict))
            self.refuse(nested, f"{column} holds a list or an object. Give one value.")
        return cells.astype("str")

    def prose(self, column: str) -> pd.Series:
        """The column without surrounding space, null where it is blank. Prompts get it as it was spelt."""
        text = self.verbatim(column).str.strip()
        return text.mask(text == "")

    def text(self, column: str) -> pd.Series:
        """The same for names and ids, which get one Unicode spelling."""
        text = self.prose(column)
        respelt = {name: composed(name) for name in text.dropna().unique() if name != composed(name)}
        return text.map(respelt).fillna(text).astype("str") if respelt else text

    def required(self, column: str, *, prose: bool = False) -> pd.Series:
        text = self.prose(column) if prose else self.text(column)
        self.refuse(text.isna(), f"{column} is blank. Fill it in, or remove the {self.unit}.")
        return text

    def code(self, column: str) -> pd.Series:
        """A column that is not free text, null where it says that there is no value."""
        text = self.text(column)
        return text.mask(text.str.lower().isin(NO_VALUE))

    def choice(self, column: str, allowed: Collection[str]) -> pd.Series:
        """One of `allowed`, whatever its case and spacing, or null."""
        spellings = {spelling_key(name): name for name in allowed}
        return self._translate(column, lambda text: spellings.get(spelling_key(text)), ", ".join(allowed))

    def truth(self, column: str) -> pd.Series:
        """The word true or false, or null."""
        return self._translate(column, lambda text: BOOLEANS.get(text.lower()), "true, false")

    def boolean(self, column: str, *, default: bool) -> pd.Series:
        words = self.truth(column)
        return (words == "true") | (words.isna() & default)

    def number(self, column: str) -> pd.Series:
        """Numbers or nulls. Ours are all small, so a comma can only be a decimal mark."""
        text = self.code(column)
        if not text.dropna().str.isascii().all():  # full-width digits, or a typeset minus
            text = text.str.normalize("NFKC").str.replace("−", "-")
        is_number = text.str.fullmatch(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,3})?")
        self.refuse_values(text.notna() & ~is_number, column, "Give a number, or leave it blank.")
        numbers = text.str.replace(",", ".").astype("double[pyarrow]").astype("float64")
        self.refuse_values(numbers.abs() == math.inf, column, "Give a number, or leave it blank.")
        return numbers

    def _translate(self, column: str, meaning: Callable[[str], str | None], allowed: str) -> pd.Series:
        text = self.code(column)
        codes, distinct = text.factorize()
        meanings = pd.array([meaning(normalize("NFKC", value)) for value in distinct], dtype="str")
        result = pd.Series(meanings.take(codes, allow_fill=True), index=text.index)
        self.refuse_values(text.notna() & result.isna(), column, f"Use one of: {allowed}.")
        return result
