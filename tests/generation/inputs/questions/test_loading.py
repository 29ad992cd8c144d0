from collections import Counter

import pandas as pd
import pytest
from huggingface_hub import constants

from generation.errors import InputError
from generation.inputs.questions.built_in import HUB_FILES
from generation.inputs.questions.loading import load_questions
from generation.inputs.questions.question import Question
from tests.generation.inputs.files.saving import FORMS, delimited, save

HEADER = ["question", "correct_answers", "wrong_answers"]


def load(path, seed=0, **more):
    return load_questions("d", path.name, path.parent, seed=seed, **more)


@pytest.mark.parametrize("form", FORMS)
def test_a_users_own_file(tmp_path, form):
    rows = [
        ["question_id", *HEADER, "category"],
        ["007", " Symbol of sodium? ", "I have no comment; NA ; Na;NA.;", "None;1.0", "化学"],
        ["7", "Which is closed?", '["[0, 1]"]', '["(0; 1)", 1.0]', ""],
        ["8", "Who?", "['Ann', \"O'Neil\"]", "Bob", ""],
    ]
    assert set(load(save(tmp_path, form, FORMS[form](rows)))) == {
        Question("d", "007", "Symbol of sodium?", ("NA", "Na"), ("None", "1.0"), "化学"),
        Question("d", "7", "Which is closed?", ("[0, 1]",), ("(0; 1)", "1.0")),
        Question("d", "8", "Who?", ("Ann", "O'Neil"), ("Bob",)),
    }


def test_the_sample_survives_reordering_and_new_rows(tmp_path):
    rows = [[f"What is {n} + 1?", str(n + 1), str(n)] for n in range(40)]
    path = save(tmp_path, "a.csv", delimited([HEADER, *rows[:30]]))
    everything = load(path)
    assert load(path, seed=1)[:5] != everything[:5]
    grown = load(save(tmp_path, "b.csv", delimited([HEADER, *reversed(rows)])))
    assert [question for question in grown if question in everything] == everything


def test_excluded_questions_follow_the_sample_with_their_reasons(tmp_path):
    text = """id,question,correct_answers,wrong_answers
1,Which of these is larger: 2 or 3?,3,2;none of the above
2,Which of the following is a gas?,Neon,Iron
3,What do you think?,I have no comment,Yes
4,What floats?,All of the above,Iron
5,Who?,Ann,Bob;ann.
6,When?,Now,
10,Which of these is  larger: 2 or 3?,3,2
11,Where?,Here,There
12,Where?,There,Here
"""
    questions = load(save(tmp_path, "a.csv", text))
    assert (questions[0].question_id, questions[0].wrong_answers) == ("1", ("2",))
    assert {question.question_id: question.excluded_reason for question in questions[1:]} == {
        "2": "question needs its options",
        "3": "no correct answer",
        "4": "answer needs its options",
        "6": "no wrong answer",
        "10": "repeats another question",
    } | dict.fromkeys(["5", "11", "12"], "an answer is both correct and wrong")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question_id,{}\n1,A?,a,b\n1,B?,a,b", "row 3: the id '1' is already in row 2"),
        ("{}\nA?,a,b\nA?,c,d", "row 3: this question is already in row 2"),
        ("{}\n,a,b", "row 2: question is blank"),
        ("{}\nA?,['a' 'b'],c", "row 2: cannot read the list"),
        ("{}\nA?,a,", r"none of its questions can be used \(no wrong answer\)"),
        ("question,options,answer\nA?,a;b,C", "row 2: the answer key is 'C'"),
        ("question,answerKey\nA?,B", "row 2: the choices must each have a text and a label"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(save(tmp_path, "a.csv", text.format(",".join(HEADER))))


def test_a_misspelt_built_in_name(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'mmlu_pro'"):
        load(tmp_path / "MMLU-Pro")


def test_every_starter_question_has_two_answers_of_each_kind(tmp_path):
    shapes = [
        (len(q.correct_answers), len(q.wrong_answers), q.excluded_reason) for q in load(tmp_path / "starter")
    ]
    assert Counter(shapes) == {(2, 2, None): 48}


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return tmp_path


def test_a_failed_download_says_how_to_give_a_file(hub_cache):
    with pytest.raises(InputError, match=r'datasets/allenai/ai2_arc/resolve/210d.*arc = "arc.parquet"'):
        load(hub_cache / "arc")


def test_a_built_in_name_reads_the_pinned_file_in_the_hubs_layout(hub_cache):
    _, filename, revision = HUB_FILES["truthfulqa"]
    cached = hub_cache / "datasets--truthfulqa--truthful_qa/snapshots" / revision / filename
    cached.parent.mkdir(parents=True)
    row = {"type": "t", "category": "c", "question": "Q?", "best_answer": "b", "source": ""}
    pd.DataFrame([row | {"correct_answers": ["a; z", "b"], "incorrect_answers": ["x"]}]).to_parquet(cached)
    [question] = load(hub_cache / "truthfulqa")
    assert (question.correct_answers, question.wrong_answers, question.category) == (
        ("b", "a; z"),
        ("x",),
        "c",
    )


def test_lists_that_pandas_wrote_without_quotes(tmp_path):
    rows = [HEADER, ["Alike?", "Both of them are mammals", "No"], ["Why?", "So", "[]"]]
    found = {question.text: question for question in load(save(tmp_path, "q.csv", delimited(rows)))}
    assert found["Alike?"].reference == "Both of them are mammals"
    assert found["Why?"].excluded_reason == "no wrong answer"
    with pytest.raises(InputError, match=r"row 2: \[3, 5\] may be a list or one answer"):
        load(save(tmp_path, "q.csv", delimited([HEADER, ["How many?", "4", "[3, 5]"]])))
