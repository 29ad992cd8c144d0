"""A file with decomposed accents, full-width separators or absurd nesting."""

import json
import unicodedata

import pandas as pd
import pytest

from generation.design.study_file import read_study
from generation.errors import InputError
from generation.inputs.files.labels import read_human_labels
from generation.inputs.files.pairs import read_pairs
from generation.inputs.files.ratings import read_ratings
from generation.inputs.files.verdicts import read_verdicts
from generation.inputs.questions.loading import load_questions
from generation.inputs.tables import contests, read_inputs
from generation.seeding import seeded_hash, seeded_order
from tests.generation.inputs.files.saving import rows_of, save

LABEL = {"question_id": "é1", "system_a": "ä", "system_b": "ö", "winner": "ä", "annotator": "Zoë"}
FILES = {
    "r.csv": "dataset,question_id,generator,arm,judge,rating\n"
    "çà,é1,mô,round1,Renée,4\nçà,é1,mô,no_peer,Renée,5",
    "v.csv": "question_id,judge,first_system,second_system,winner,category\n"
    "é1,Renée,ä,ö,ä,été\né1,Renée,ö,ä,ä,été",
    "l.csv": "question_id,system_a,system_b,winner,annotator\né1,ä,ö,ö,Zoë\né2,ö,ä,ä,Zoë",
    "q.csv": "question_id,question,category\né1,Why?,été\né2,How?,été",
    "a.csv": "question_id,answer\né1,So.\né2,Thus.",
    "labels.jsonl": "\n".join(
        json.dumps(LABEL | {"source": s}, ensure_ascii=False) for s in ("queue", "random")
    ),
}
STUDY = """
imports = { ratings = "r.csv", verdicts = "v.csv" }
models.j = { engine = "openai", model = "j", url = "http://127.0.0.1:1/v1" }
[pairwise]
questions = "q.csv"
answers = { a = "a.csv", b = "a.csv" }
judges = ["j"]
human_labels = "l.csv"
"""


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def inputs(folder, files):
    for name, text in (files | {"study.toml": STUDY}).items():
        save(folder, name, text)
    return read_inputs(read_study(folder), folder)


@pytest.mark.parametrize("name", FILES)
def test_a_name_in_two_spellings_reads_as_the_clean_file_does(tmp_path, name):
    clean = inputs(tmp_path, FILES)
    assert len(clean["human_labels"]) == 3
    *top, last = FILES[name].splitlines()
    mixed = inputs(tmp_path, FILES | {name: "\n".join([*top, decomposed(last)])})
    for table in clean:
        pd.testing.assert_frame_equal(mixed[table], clean[table])


def questions(folder, *rows):
    save(folder, "q.csv", "\n".join(["question_id,question,correct_answers,wrong_answers", *rows]))
    return load_questions("d", "q.csv", folder, seed=0)


def test_decomposed_files_keep_their_prompts_and_their_sample(tmp_path):
    ids, text = [decomposed(f"é{number}") for number in range(9)], decomposed("Café")
    read = questions(tmp_path, *(f"{id},{text} {id}?,{text},Tea" for id in ids))
    expected = sorted(ids, key=lambda id: seeded_hash(0, "sample", id))
    assert [(q.text, q.reference) for q in read] == [(f"{text} {id}?", text) for id in expected]
    assert [q.question_id for q in read] == [f"é{id[-1]}" for id in expected]

    rows = "".join(f"\n{id},{text} {id}" for id in ids)
    inputs(tmp_path, FILES | {"q.csv": "question_id,question" + rows, "a.csv": "question_id,answer" + rows})
    asked = contests(read_study(tmp_path), tmp_path)
    assert [(c.question, c.answers["a"]) for c in asked] == [
        (f"{text} {id}",) * 2 for id in seeded_order(ids, 0)
    ]


def test_a_question_or_an_answer_in_two_spellings_counts_once(tmp_path):
    kept, repeat = questions(tmp_path, f"1,Café?,Thé; {decomposed('Thé')},No", decomposed("2,Café?,Thé,No"))
    assert (kept.correct_answers, repeat.excluded_reason) == (("Thé",), "repeats another question")
    with pytest.raises(InputError, match=r"row 3: the id 'é' is already"):
        questions(tmp_path, "é,Why?,Yes,No", decomposed("é,How?,Yes,No"))


@pytest.mark.parametrize(
    ("cell", "answers"),
    [
        ("Lima；It is Lima", ("Lima", "It is Lima")),
        ("Lima；Peru; It is Lima", ("Lima", "Peru", "It is Lima")),
        ("北京；首都是北京", ("北京", "首都是北京")),
        ("是；因为光; 对", ("是；因为光", "对")),
        ('"[""是；因为光""]"', ("是；因为光",)),
    ],
)
def test_a_full_width_semicolon_separates_answers_unless_it_is_punctuation(tmp_path, cell, answers):
    assert questions(tmp_path, f"1,Why?,{cell},No")[0].correct_answers == answers


READERS = {
    "questions": (
        lambda path: load_questions("d", path.name, path.parent, seed=0),
        {"question": "?", "wrong_answers": "No", "correct_answers": "NESTED"},
    ),
    "ratings": (
        read_ratings,
        {
            "question_id": 1,
            "generator": "g",
            "arm": "round1",
            "judge": "j",
            "rating": 3,
            "probabilities": "NESTED",
        },
    ),
    "verdicts": (
        read_verdicts,
        {"question_id": 1, "judge": "j", "first_system": "a", "second_system": "b", "winner": "NESTED"},
    ),
    "pairs": (lambda path: read_pairs(path, {"a": path}), {"question_id": 1, "text": "NESTED"}),
    "labels": (lambda path: read_human_labels(path, ["é1"], ["ä", "ö"]), LABEL | {"winner": "NESTED"}),
}


@pytest.mark.parametrize("depth", [300, 990, 3000, 100_000])
@pytest.mark.parametrize("reader", READERS)
def test_deep_nesting_is_an_error_that_names_the_line(tmp_path, reader, depth):
    read, record = READERS[reader]
    nested = '["a",' * depth + "1" + "]" * depth
    for cell in [nested, json.dumps(nested)][: 1 if reader == "pairs" else 2]:  # as a text, it is a question
        with pytest.raises(InputError, match=r"f\.jsonl, line 1: "):
            read(save(tmp_path, "f.jsonl", json.dumps(record).replace('"NESTED"', cell)))


def test_full_width_keywords_and_numbers_are_read(tmp_path):
    text = "question_id,generator,arm,judge,rating,classifier_score\n1,g,ｒｏｕｎｄ１,j,４,−０．５"
    tables = read_ratings(save(tmp_path, "r.csv", text))
    assert rows_of(tables["ratings"], "arm", "rating") == [("round1", 4)]
    assert rows_of(tables["classifier_scores"], "classifier_score") == [(-0.5,)]


def test_an_id_saved_as_a_decimal_in_one_file_is_no_second_question(tmp_path):
    files = {name: text.replace("é1", "1.0" if name == "v.csv" else "1") for name, text in FILES.items()}
    with pytest.raises(InputError, match=r"q.csv and v.csv have the ids '1' and '1.0'"):
        inputs(tmp_path, files)
