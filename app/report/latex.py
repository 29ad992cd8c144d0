"""Result rows as LaTeX tables that fit the page. They need the packages booktabs and graphicx."""

from collections.abc import Iterable, Iterator, Sequence

from app.display.tables import as_text, heading, is_numeric
from app.results import Row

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
LINES_PER_PAGE = 40
TABLE = r"""\begin{table}[!htbp]
\centering
\caption{%s}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{%s}
\toprule
%s
\midrule
%s
\bottomrule
\end{tabular}}
\end{table}
"""


def escape(text: str) -> str:
    return " ".join(text.split()).translate(ESCAPES)


def _line(cells: Iterable[str]) -> str:
    # The empty group stops the line before from taking a leading [ or * as its argument.
    return "{}" + " & ".join(cells) + r" \\"


def _pages(cells: Sequence[dict[str, str]]) -> Iterator[list[dict[str, str]]]:
    page: list[dict[str, str]] = []
    used = 0
    for row in cells:
        lines = 1 + max(map(len, row.values())) // LONG_TEXT
        if page and used + lines > LINES_PER_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page


def latex_table(title: str, caption: str, rows: Sequence[Row]) -> str:
    cells = [as_text(row) for row in rows]
    numeric = {column for column in cells[0] if is_numeric(rows, column)}
    long = {column for row in cells for column, cell in row.items() if len(cell) > LONG_TEXT}
    kinds = "".join("r" if name in numeric else "p{7cm}" if name in long else "l" for name in cells[0])
    header = _line(escape(heading(column)) for column in cells[0])
    tables = ["% Needs \\usepackage{booktabs, graphicx}\n"]
    for number, page in enumerate(_pages(cells)):
        body = "\n".join(
            _line(escape(cell.replace("-", "−") if name in numeric else cell) for name, cell in row.items())
            for row in page
        )
        described = f"{title}, continued." if number else f"{title}. {caption}"
        tables.append(TABLE % (escape(described), kinds, header, body))
    return "".join(tables)
