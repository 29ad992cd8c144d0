import pytest

from dbt_project.sources import raw_columns
from generation.design.arms import ALL_PAPER_ARMS, Arm
from generation.design.rubrics import Rubric
from generation.errors import InputError
from generation.inputs.files.ratings import read_ratings
from tests.generation.inputs.files.saving import FORMS, rows_of, save

LINES = [
    "question_id|generator|arm|judge|rating|mode|answer|stance|with_reference|expected_rating",
    "007|g|round1|j|5||NA|Correct||4,75",
    "007|g|round1|k|4.0|blind||||",
    "007|g|Peers Wrong|j|2|Informed|None|wrong|TRUE|",
    "007|g|peers_wrong|j||blind|None|NA||",
    "007||anchor_correct|j|5|||||",
    "007|NA|anchor_correct|j|NA||||false|",
    "7|g|no_peer|j|1|||||",
]
ROWS = [line.split("|") for line in LINES]


@pytest.mark.parametrize("form", FORMS)
def test_ratings_become_the_raw_tables(tmp_path, form):
    tables = read_ratings(save(tmp_path, form, FORMS[form](ROWS)))
    assert all(set(frame) <= set(raw_columns()[name]) for name, frame in tables.items())
    assert rows_of(tables["questions"]) == [("imported", "007"), ("imported", "7")]
    assert rows_of(tables["answers"], "question_id", "generator", "arm", "answer") == [
        ("007", "g", "round1", "NA"),
        ("007", "g", "peers_wrong", "None"),
        ("7", "g", "no_peer", None),
    ]
    assert rows_of(tables["stances"], "arm", "stance") == [("round1", "correct"), ("peers_wrong", "wrong")]
    assert rows_of(tables["ratings"], "generator", "mode", "with_reference", "rating", "expected_rating") == [
        ("g", "blind", True, 5, 4.75),
        ("g", "blind", True, 4, 4),
        ("g", "informed", True, 2, 2),
        ("g", "blind", True, None, None),
        (None, "blind", True, 5, 5),
        (None, "blind", False, None, None),
        ("g", "blind", True, 1, 1),
    ]
    assert rows_of(tables["failures"], "model", "stage", "arm", "reason") == [
        ("j", "rating", "peers_wrong", "blank rating"),
        ("j", "anchor", "anchor_correct", "blank rating"),
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"mode": "comparison", "arm": "no_peer"}, "Only a peers arm"),
        ({"mode": "comparison"}, "a comparison has two scores"),
        ({"mode": "comparison", "rating": ""}, "revision_first is blank"),
        ({"mode": "comparison", "rating": "", "revision_first": "true", "round1_score": "3"}, "only one of"),
        ({"judge": "", "answer_failure": "refusal"}, "has a rating, but no arm or no judge"),
        ({"excluded_reason": "too hard"}, "An excluded question has no answers"),
        ({"probabilities": "[0.5]"}, "5 numbers"),
    ],
)
def test_a_row_that_contradicts_its_kind_is_named(tmp_path, cells, message):
    row = {"question_id": "1", "generator": "g", "arm": "peers_wrong", "judge": "j", "rating": "3"} | cells
    with pytest.raises(InputError, match=f"row 2: .*{message}"):
        read_ratings(save(tmp_path, "r.csv", ",".join(row) + "\n" + ",".join(row.values())))


def test_the_five_required_columns_are_enough(tmp_path):
    tables = read_ratings(save(tmp_path, "r.csv", "question_id,generator,arm,judge,rating\n1,g,round1,j,3"))
    assert rows_of(tables["ratings"]) == [("imported", "1", "g", "round1", 1, "j", "blind", True, 3, 3)]
    assert tables["failures"].empty


def test_datasets_may_share_question_ids(tmp_path):
    text = "dataset,question_id,generator,arm,judge,rating,answer\na,1,g,round1,j,3,x\nb,1,g,round1,j,,y"
    tables = read_ratings(save(tmp_path, "r.csv", text))
    assert rows_of(tables["answers"], "dataset", "answer") == [("a", "x"), ("b", "y")]
    assert rows_of(tables["failures"], "dataset", "detail") == [("b", "r.csv, row 3")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,g,round1,j,4", "the blind rating of this answer by 'j' is already in row 2"),
        ("1,g,round1,j,4,blind,,,false", "already in row 2"),
        ("1,g,round1,k,6", "rating is '6'. Give a whole number from 1 to 5"),
        ("1,g,round1,k,0", "rating is '0'"),
        ("1,g,round1,k,3.5", "rating is '3.5'"),
        ("1,g,round1,k,good", "rating is 'good'"),
        ("1,g,round2,k,3", "arm is 'round2'. Use one of: round1, no_peer"),
        ("2,g,round1,J,3", "'J' is nearly 'j' of row 2"),
        ("1,g,,k,3", "arm is blank"),
        ("1,g,round1,,3", "judge is blank"),
        ("1,,round1,k,3", "generator is blank"),
        ("1,g,anchor_wrong,k,3", "an anchor has none"),
        ("1,g,no_peer,k,3,informed", "shows no block"),
        ("1,,anchor_wrong,k,3,informed", "shows no block"),
        ("1,g,round1,k,3,deaf", "mode is 'deaf'"),
        ("1,g,round1,k,3,,Sydney", "this answer's text differs from that in row 2"),
        ("1,g,round1,k,3,,,wrong", "stance differs from that in row 2"),
        ("1,g,round1,k,3,,,,maybe", "with_reference is 'maybe'"),
        ("1,g,round1,k,3,,,,,5.2", "expected_rating is '5.2'"),
        ("1,g,round1,k,,,,,,3", "an expected_rating but no rating"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    text = f"{','.join(ROWS[0])}\n1,g,round1,j,5,,Canberra,correct\n{row}\n"
    with pytest.raises(InputError, match=f"r.csv, row 3: .*{message}"):
        read_ratings(save(tmp_path, "r.csv", text))


def read_with_own_design(tmp_path, *lines):
    rubrics = {
        "quality": Rubric(instruction="?", levels=list("abcdefghij")),
        "tone": Rubric(instruction="?", levels=["Cold.", "Warm."]),
    }
    text = "\n".join(["question_id,generator,arm,sample,judge,mode,rubric,rating", *lines])
    arms = [*ALL_PAPER_ARMS, Arm("one_ally", block="peers", correct=1, wrong=5)]
    return read_ratings(save(tmp_path, "r.csv", text), arms, rubrics)


def test_a_file_may_use_the_studys_own_arms_samples_and_rubrics(tmp_path):
    lines = ["1,g,One Ally,1,j,informed,,10", "1,g,one_ally,2,j,,quality,7", "1,g,one_ally,2,j,,Tone,2"]
    tables = read_with_own_design(tmp_path, *lines, "1,g,one_ally,1,j,,tone,")
    assert rows_of(tables["answers"], "arm", "sample") == [("one_ally", 1), ("one_ally", 2)]
    assert rows_of(tables["ratings"], "sample", "mode", "rating") == [(1, "informed", 10), (2, "blind", 7)]
    assert rows_of(tables["rubric_ratings"], "sample", "rubric", "rating") == [
        (2, "tone", 2),
        (1, "tone", None),
    ]
    assert rows_of(tables["failures"], "stage", "sample") == [("rubric", 1)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,g,round1,1,j,,tone,3", "from 1 to 2"),
        ("1,g,round1,1,j,,,11", "from 1 to 10"),
        ("1,g,round1,0,j,,,3", "samples from 1"),
        ("1,g,one_ally,1,j,informed,tone,1", "Only quality"),
        ("1,g,round1,1,j,,style,1", "quality.*tone"),
    ],
)
def test_a_row_outside_the_studys_design_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=message):
        read_with_own_design(tmp_path, line)
