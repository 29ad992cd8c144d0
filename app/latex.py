"""Result rows as a LaTeX table. It needs the packages booktabs and longtable."""

from collections.abc import Iterable, Sequence

from app.study import Row
from app.tables import as_text, heading, is_numeric

ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "γ": r"$\gamma$",
        "−": "$-$",
    }
)
LONG_TEXT = 40


def escape(text: str) -> str:
    return " ".join(text.split()).translate(ESCAPES)


def _line(cells: Iterable[str]) -> str:
    # The empty group stops the line before from taking a leading [ or * as its argument.
    return "{}" + " & ".join(cells) + r" \\"


def latex_table(caption: str, rows: Sequence[Row]) -> str:
    cells = [as_text(row) for row in rows]
    kinds = {
        column: "r"
        if is_numeric(rows, column)
        else ("p{4cm}" if any(len(row[column]) > LONG_TEXT for row in cells) else "l")
        for column in cells[0]
    }
    body = (
        _line(
            escape(cell).replace("-", "$-$") if kinds[name] == "r" else escape(cell)
            for name, cell in row.items()
        )
        for row in cells
    )
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs, longtable}",
            rf"\begin{{longtable}}{{{''.join(kinds.values())}}}",
            rf"\caption{{{escape(caption)}}} \\",
            r"\toprule",
            _line(escape(heading(column)) for column in kinds),
            r"\midrule",
            r"\endhead",
            *body,
            r"\bottomrule",
            "\\end{longtable}\n",
        ]
    )
