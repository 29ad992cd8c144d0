import datetime
import math

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.errors import InputError
from generation.inputs.files import source
from generation.inputs.files.layout import Layout
from generation.inputs.files.reader import read_table
from tests.generation.inputs.files.saving import FORMS, delimited, save, workbook

LAYOUT = Layout(("question_id", "answer"), ("score", "with_reference"))
ROWS = [
    ["question_id", "answer", "score"],
    ["007", "NA", "1"],
    ["7", "None", "2,5"],
    ["1e3", "1.0", "3.25"],
    ["q4", 'He said "no", twice;\nthen\tleft', ""],
    ["五", "東京 Ελλάδα مصر 🙂", "NA"],
    ["q6", "{{ x }} '; drop table t; -- <|im_end|>", "4"],
]


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_cells(tmp_path, form):
    table = read_table(save(tmp_path, form, FORMS[form](ROWS)), LAYOUT)
    assert list(table.text("question_id")) == [row[0] for row in ROWS[1:]]
    assert list(table.text("answer")) == [row[1] for row in ROWS[1:]]
    assert list(table.number("score")) == pytest.approx([1, 2.5, 3.25, math.nan, math.nan, 4], nan_ok=True)


cell = st.text(
    st.characters(codec="utf-8", exclude_characters="\r") | st.sampled_from(',;\t"\n|'), max_size=8
)


@given(
    st.lists(cell, min_size=1, max_size=4), st.sampled_from([form for form in FORMS if "xlsx" not in form])
)
def test_any_text_survives(tmp_path_factory, answers, form):
    rows = [["question_id", "answer"], *([str(n), f"<{answer}>"] for n, answer in enumerate(answers))]
    table = read_table(save(tmp_path_factory.getbasetemp(), form, FORMS[form](rows)), LAYOUT)
    assert list(table.text("answer")) == [row[1] for row in rows[1:]]


@given(st.binary(max_size=60), st.sampled_from(list(FORMS)), st.integers(0, 5000))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, junk, form, position):
    content = FORMS[form](ROWS)
    position %= len(content)
    path = save(
        tmp_path_factory.getbasetemp(), form, content[:position] + junk + content[position + len(junk) :]
    )
    try:
        assert len(read_table(path, LAYOUT).text("answer")) > 0
    except InputError as error:
        assert form in str(error)


def test_json_numbers_keep_their_spelling_and_absent_keys_are_blank(tmp_path):
    text = '{"question_id": 1, "answer": 1.0}\n{"Question ID": 2, "answer": 1.50, "score": NaN}\n'
    text += '{"question_id": 3, "score": 4, "with_reference": false}'
    table = read_table(save(tmp_path, "a.json", text), LAYOUT)
    assert list(table.text("question_id")) == ["1", "2", "3"]
    assert list(table.text("answer").fillna("")) == ["1.0", "1.50", ""]
    assert list(table.number("score").fillna(0)) == [0, 0, 4]
    assert list(table.boolean("with_reference", default=True)) == [True, True, False]


def test_typed_parquet_columns(tmp_path):
    columns = {"question_id": [1, 2], "answer": pa.array(["a", "a"]).dictionary_encode()}
    pq.write_table(
        pa.table(columns | {"score": [math.nan, 2.5], "with_reference": [False, None]}),
        tmp_path / "a.parquet",
    )
    table = read_table(tmp_path / "a.parquet", LAYOUT)
    assert list(table.text("question_id") + table.text("answer")) == ["1a", "2a"]
    assert list(table.number("score").fillna(0)) == [0, 2.5]
    assert list(table.boolean("with_reference", default=True)) == [False, True]


def test_spreadsheet_cells_read_as_they_were_typed(tmp_path):
    book = openpyxl.Workbook()
    for row in (["question_id", "answer"], [7, 0.07], [8, datetime.date(1969, 7, 20)]):
        book.active.append(row)
    book.active["A2"].number_format, book.active["B2"].number_format = "000", "0%"
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx", LAYOUT).cells.to_numpy().tolist() == [
        ["007", "7%"],
        ["8", "1969-07-20"],
    ]


HEADER = "question_id,answer,score\n"
LONG = "x" * (source.MAX_FIELD_CHARACTERS + 1)
NOT_UTF8 = pa.BufferOutputStream()
pq.write_table(pa.table({"question_id": ["1"], "answer": pa.array([b"\xff"]).view(pa.string())}), NOT_UTF8)
BAD = [
    ("a.csv", "", "the file is empty"),
    ("a.json", "[]", "the file is empty"),
    ("a.csv", HEADER + ",,\n", "a header but no rows"),
    ("a.csv", "Title\nquestion_id;reply\n1;a", "no column named answer.*found 'question_id', 'reply'"),
    ("a.csv", "question_id,answer,Answer\n1,a,b", "two columns named answer"),
    ("a.csv", "question_id,answer,with_refrence\n1,a,no", "'with_refrence' looks like with_reference"),
    ("a.csv", HEADER + "1,a,1\n2,b,2,5\n", "row 3: has more cells than the header"),
    ("a.csv", HEADER + '1,a,1\n2,"b,2\n3,c,3\n', "row 3: unexpected end of data"),
    ("a.csv", HEADER + '1,"a,1\n2,"b",2\n', "row 2: .*must end with it"),
    ("a.csv", (HEADER + "1,a,1\n2,café,2").encode("cp1252"), "line 3: the text is not UTF-8"),
    ("a.csv", "Title\n\n" + HEADER + '1,"a\nb",1\n\n2,b,high\n3,c,low', "row 6: score is 'high'.*1 more"),
    ("a.csv", HEADER + "1,a,inf", "row 2: score is 'inf'"),
    ("a.csv", HEADER + "1,a,1\n,b,1", "row 3: question_id is blank"),
    ("a.csv", HEADER + f"1,{LONG},1", "row 2: .*at most 1,000,000 characters"),
    ("a.jsonl", f'{{"question_id": 1, "answer": "{LONG}"}}', "line 1: answer is longer than the limit"),
    (
        "a.jsonl",
        '{"question_id": 1, "answer": "a"}\n\n{"question_id": 2, "ans',
        "line 3: this is not valid JSON",
    ),
    ("a.jsonl", '{"question_id": 1, "answer": "a", "Answer": "b"}', "line 1: has two keys named Answer"),
    ("a.jsonl", '{"question_id": 1, "answer": "\\ud83d"}', "line 1: .*half of a Unicode character"),
    ("a.jsonl", '{"question_id": 1, "answer": ["\\ud83d"]}', "line 1: .*half of a Unicode character"),
    ("a.json", '[{"question_id": [1], "answer": "a"}]', "item 1: question_id holds a list"),
    ("a.json", '[{"question_id": 1, "answer": "a"}, 2]', "item 2: expected an object"),
    ("a.json", "[" * 100_000, "nested too deeply"),
    ("a.xlsx", workbook(ROWS, ROWS), "both have a table"),
    ("a.xlsx", HEADER, "cannot be read as a .xlsx file"),
    ("a.parquet", HEADER, "cannot be read as a .parquet file"),
    ("a.parquet", NOT_UTF8.getvalue().to_pybytes(), "cannot be read as a .parquet file.*UTF"),
    ("a.xls", HEADER, "must end in the file's format"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[case[2] for case in BAD])
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        table = read_table(save(tmp_path, name, content), LAYOUT)
        table.required("question_id")
        table.number("score")


def test_a_missing_or_oversized_file_is_refused_unread(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "a.csv", LAYOUT)
    with (tmp_path / "a.csv").open("wb") as sparse:
        sparse.truncate(source.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 1,073,741,824"):
        read_table(tmp_path / "a.csv", LAYOUT)


@pytest.mark.parametrize("form", ["plain.csv", "lines.jsonl", "table.parquet", "book.xlsx"])
def test_too_many_rows(tmp_path, monkeypatch, form):
    monkeypatch.setattr(source, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="limit of 5 rows"):
        read_table(save(tmp_path, form, FORMS[form](ROWS)), LAYOUT)


def test_rows_are_numbered_across_batches(tmp_path):
    rows = [ROWS[0], *([str(n), "a", "1"] for n in range(1500)), ["x", "a", "1", "extra"]]
    with pytest.raises(InputError, match="row 1502"):
        read_table(save(tmp_path, "a.csv", delimited(rows)), LAYOUT)


def test_a_stray_separator_is_caught_even_if_it_pushes_out_only_a_blank(tmp_path):
    header = "question_id,answer,score\n"
    with pytest.raises(InputError, match="row 3: has more cells"):
        read_table(save(tmp_path, "t.csv", header + "1,No,\n2,In 1969, 4,\n"), LAYOUT)
    padded = read_table(save(tmp_path, "t.csv", header + "1,No,,\n,,,,,\n" + header + "2,Yes,4,\n"), LAYOUT)
    assert padded.text("answer").tolist() == ["No", "Yes"]
