import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from app.export import csv_text


def parsed(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_formulas_become_text_and_numbers_stay_numbers():
    rows = [["=1+1", -0.5], [" @SUM(A1)", None], ["-2", -2], [["é", "=b"], True]]
    assert parsed(csv_text(["+name", "x"], rows)) == [
        ["'+name", "x"],
        ["'=1+1", "-0.5"],
        ["' @SUM(A1)", ""],
        ["'-2", "-2"],
        ['["é", "=b"]', "True"],
    ]


@given(st.text(alphabet="=+-@ \t\r\n\",'a1é"))
def test_any_text_is_one_cell_and_no_formula(text):
    _, (cell, after) = parsed(csv_text(["a", "b"], [[text, 1]]))
    assert cell in (text, "'" + text) and after == "1"
    assert cell.lstrip()[:1] not in list("=+-@")
