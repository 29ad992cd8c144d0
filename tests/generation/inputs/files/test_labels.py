import json

import pytest

from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.files.journal import AnswerRating, append
from generation.inputs.files.labels import COLUMNS, read_app_labels, read_human_labels, read_human_ratings
from generation.inputs.study_files import study_files
from generation.inputs.tables import read_inputs
from tests.generation.inputs.files.saving import FORMS, rows_of, save

IDS = ["01", "2", "3"]
WINNERS = "CHATGPT\r\nTIE\r\nVICUNA13B\r\n\r\n"
ROWS = [
    ["question_id", "system_a", "system_b", "winner", "annotator"],
    ["01", "a", "b", "b", "p1"],
    ["01", "b", "a", "TIE", "p2"],
    ["2", "a", "b", "", "p1"],
    ["3", "a", "b", "a", ""],
]


@pytest.mark.parametrize("form", FORMS)
def test_a_table_of_labels(tmp_path, form):
    assert rows_of(read_human_labels(save(tmp_path, form, FORMS[form](ROWS)), IDS, ["a", "b"])) == [
        ("01", "a", "b", "b", "p1", "file"),
        ("01", "b", "a", "tie", "p2", "file"),
        ("3", "a", "b", "a", "unnamed", "file"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,a,b,a", "question_id is '1'. The study has no such question"),
        ("2,a,c,a", "system_b is 'c'. The study's systems are a, b"),
        ("2,a,b,first", "winner is 'first'"),
        ("01,b,a,b", "is already in row 2.*annotator column"),
    ],
)
def test_a_bad_label_is_named(tmp_path, row, message):
    path = save(tmp_path, "l.csv", f"question_id,system_a,system_b,winner\n01,a,b,a\n{row}")
    with pytest.raises(InputError, match=f"l.csv, row 3: .*{message}"):
        read_human_labels(path, IDS, ["a", "b"])


@pytest.mark.parametrize(
    "systems",
    [["gpt35", "vicuna-13b"], ["ChatGPT", "vicuna"], ["gpt-3.5-turbo", "vicuna_13b", "vicuna", "bard"]],
)
def test_faireval_names_are_matched_to_the_systems(tmp_path, systems):
    gpt, vicuna = systems[:2]
    labels = read_human_labels(save(tmp_path, "l.txt", WINNERS), IDS, systems)
    assert rows_of(labels, "question_id", "system_a", "system_b", "winner") == [
        ("01", gpt, vicuna, gpt),
        ("2", gpt, vicuna, "tie"),
        ("3", gpt, vicuna, vicuna),
    ]


@pytest.mark.parametrize(
    ("text", "systems", "message"),
    [
        (
            WINNERS,
            ["alpaca", "vicuna"],
            "line 1: cannot tell which .* is 'CHATGPT'. Give the system that name",
        ),
        (WINNERS, ["gpt35", "vicuna-7b"], "line 3: cannot tell"),
        ("TIE\nTIE", ["a", "b"], "2 labels for 3 questions"),
        ("a\nTIE\na", ["a", "b", "c"], "which two"),
    ],
)
def test_a_winner_list_is_never_matched_by_guessing(tmp_path, text, systems, message):
    with pytest.raises(InputError, match=message):
        read_human_labels(save(tmp_path, "l.txt", text), IDS, systems)


def entry(question_id, pair, winner, annotator="p1"):
    values = (question_id, *pair, winner, annotator, "queue")
    return json.dumps(dict(zip(COLUMNS, values, strict=True)) | {"labelled_at": "2027-01-01"}) + "\n"


def test_the_last_word_on_a_pair_counts_and_torn_lines_do_not(tmp_path):
    lines = [
        entry("1", "ab", "a"),
        entry("1", "ab", "a", "p2"),
        entry("2", "ab", "tie"),
        entry("3", "ab", "a")[:30] + "\n",
        entry("1", "ba", "b"),
        entry("2", "ba", None),
        entry("1", "ab", "tie")[:-5],
    ]
    assert rows_of(read_app_labels(save(tmp_path, "labels.jsonl", "".join(lines)), {})) == [
        ("1", "b", "a", "b", "p1", "queue"),
        ("1", "a", "b", "a", "p2", "queue"),
    ]


def test_no_log_means_no_labels(tmp_path):
    labels = read_app_labels(tmp_path / "labels.jsonl", {})
    assert labels.empty and list(labels) == COLUMNS


@pytest.mark.parametrize(
    "line", ['{"question_id": "1"}', entry("1", "ab", "c"), entry("1", "ab", "a")[:-1] + ","]
)
def test_a_whole_line_that_is_wrong_is_not_dropped_in_silence(tmp_path, line):
    with pytest.raises(InputError, match="line 2"):
        read_app_labels(save(tmp_path, "labels.jsonl", entry("1", "ab", "a") + line), {})


RATINGS = [
    ["question_id", "generator", "arm", "answer", "rating"],
    ["01", "m", "Peers wrong", "abc", "4"],
    ["2", "m", "round1", "abc", ""],
]
MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72"  # from RFC 1321


def rated_study(labels=None, **sections):
    design = {"questions": {"own": "q.csv"}, "generators": ["m"], "judges": ["m"], "labels": labels}
    return Study(conformity=design, models={"m": {"engine": "torch", "model": "org/m"}}, **sections)


@pytest.mark.parametrize("form", FORMS)
def test_ratings_from_a_file_and_from_the_app_make_one_table(tmp_path, form):
    path = save(tmp_path, form, FORMS[form](RATINGS))
    for rubric in ({}, {"rubric_md5": "another"}):
        entry = AnswerRating("own", "3", "m", "round1", "0a", 2 + len(rubric), "wrong", "me", **rubric)
        append(tmp_path / "validation.jsonl", entry)
    study = rated_study(path.name)
    assert rows_of(read_inputs(study, tmp_path)["human_ratings"]) == [
        ("own", "3", "m", "round1", None, "0a", "me", 2, None, "random"),
        ("own", "01", "m", "peers_wrong", 1, MD5_OF_ABC, "unnamed", 4, None, "file"),
    ]
    assert path in study_files(study, tmp_path)


@pytest.mark.parametrize(
    ("row", "datasets", "message"),
    [
        ("2,m,round1,0a,6", ["own"], "row 3: rating is '6'. Give a level from 1 to 5"),
        ("2,m,round1,0a,2.5", ["own"], "Give a level"),
        ("2,m,round9,0a,2", ["own"], "arm is 'round9'"),
        ("2,m,round1,,2", ["own"], "answer_md5 is blank"),
        ("1,m,round1,0A,2", ["own"], "already in row 2"),
        ("2,m,round1,0a,2", ["own", "other"], "needs a dataset"),
    ],
)
def test_a_faulty_rating_is_refused(tmp_path, row, datasets, message):
    path = tmp_path / "ratings.csv"
    path.write_text(f"question_id,generator,arm,answer_md5,rating\n1,m,round1,0a,3\n{row}\n")
    with pytest.raises(InputError, match=message):
        read_human_ratings(path, rated_study(), datasets)


def test_ratings_by_a_studys_own_rubric_must_name_it(tmp_path):
    study = rated_study(rubrics={"quality": {"instruction": "Rate it.", "levels": ["Bad.", "Good."]}})
    path = tmp_path / "ratings.csv"
    path.write_text("question_id,generator,arm,answer,rating\n1,m,round1,abc,2\n")
    with pytest.raises(InputError, match="another rubric") as refusal:
        read_human_ratings(path, study, ["own"])
    digest = str(refusal.value).split("put ")[-1][:32]
    path.write_text(f"question_id,generator,arm,answer,rating,rubric_md5\n1,m,round1,abc,2,{digest}\n")
    assert read_human_ratings(path, study, ["own"]).rating.tolist() == [2]
