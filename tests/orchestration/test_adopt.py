import pytest
from typer.testing import CliRunner

from generation.design.study_file import read_study
from generation.errors import InputError
from generation.experiment import Experiment
from orchestration.cli import cli
from orchestration.packing.local_names import LocalNames
from tests.generation.inputs.files.harness_files import (
    annotation,
    bar_pair,
    bench_pair,
    mt_answer,
    mt_judgment,
    review,
    write,
)

FAIREVAL = {
    "question.jsonl": [{"question_id": 1, "text": "Why?"}],
    "answer_vicuna-13b.jsonl": [{"question_id": 1, "text": "So.", "model_id": "vicuna-13b:1"}],
    "answer_gpt35.jsonl": [{"question_id": 1, "text": "No."}],
}


def init(folder, files, *more):
    paths = [str(write(folder / "theirs", name, rows)) for name, rows in files.items()]
    arguments = ["init", str(folder / "study"), "--from", *paths, *map(str, more)]
    done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    (folder / "theirs").rename(folder / "gone")
    return Experiment(folder / "study")


def test_fastchat_calls_a_system_by_its_file(tmp_path):
    files = {
        "m.jsonl": [mt_answer(1, "So.", model="org/other")],
        "j_pair.jsonl": [mt_judgment(1, "tie", "tie", models=("m", 'the "n"'))],
        "any.jsonl": [mt_answer(1, "No.", model='the "n"')],
        "question.jsonl": [{"question_id": 1, "turns": ["Why?"], "category": "c"}],
    }
    experiment = init(tmp_path, files)
    assert experiment.steps == []
    assert experiment.inputs["system_answers"].to_numpy().tolist() == [
        ["1", "m", "So."],
        ["1", 'the "n"', "No."],
    ]


def test_files_of_one_name_are_kept_apart(tmp_path):
    files = {f"{name}/j/annotations.json": [annotation("Do.", 2, two=name)] for name in "no"}
    assert list(init(tmp_path, files).inputs["verdicts"]["second_system"]) == ["n", "o"]


def test_faireval_with_peoples_labels(tmp_path):
    (tmp_path / "human.txt").write_text("CHATGPT\n")
    files = FAIREVAL | {"review_vicuna-13b_gpt35_gpt-4_mec1_bpc0.json": [review(1, [(8, 6)], [])]}
    tables = init(tmp_path, files, tmp_path / "human.txt").inputs
    assert list(tables["system_answers"]["system"]) == ["vicuna-13b", "gpt35"]
    assert list(tables["verdicts"]["first_system"]) == ["vicuna-13b"]
    assert list(tables["human_labels"]["winner"]) == ["gpt35"]


def test_a_copy_keeps_the_folders_that_name_llmbars_judge(tmp_path):
    name = "evaluators/j/CoT/result.json"
    assert set(init(tmp_path, {name: [bar_pair("Do.", 1, "1", "2")]}).inputs["verdicts"]["judge"]) == {
        "j (CoT)"
    }
    assert LocalNames().file(tmp_path / name) == f"outside/{name}"


@pytest.mark.parametrize("pair", [bench_pair("1", "A>B"), bar_pair("Do.", 1)])
def test_pairs_without_verdicts_get_a_judge(tmp_path, pair):
    experiment = init(tmp_path, {"pairs.jsonl": [pair]})
    experiment.check()
    assert len(experiment.contests) == len(read_study(tmp_path / "study").pairwise.judges) == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (FAIREVAL | {"mine.json": [review(1, [(8, 6)], [])]}, "which of vicuna-13b, gpt35 was the first"),
        (FAIREVAL | {"more.jsonl": FAIREVAL["question.jsonl"]}, "both hold questions"),
        (dict(list(FAIREVAL.items())[1:]), "needs `questions`"),
        ({"j.jsonl": [{"question_id": 1, "model": "m", "judge": ["j"], "score": 9}]}, "one answer at a time"),
        ({"a.json": [annotation("Do.", 7)]}, "theirs/a.json, item 1: preference"),
        (
            {"v.json": [{"question_id": 1, "judge": "j", "first_system": "m"}]},
            "no column named second_system",
        ),
        ({"r.json": [bar_pair("Do.", 1, "2", "1", score_1=["6", "stop"])]}, "Leave out the Rating prompts"),
        ({"r.jsonl": [{"question_id": 1, "answer1_id": "a", "answer2_id": "b", "text": "8 6"}]}, "Vicuna"),
        (
            {"r.json": [{"prompt": "Why?", "chosen": "So."}]},
            "no layout that Asch knows.*LLMBar.*first_system",
        ),
    ],
)
def test_nothing_is_written_around_files_that_cannot_be_read(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        init(tmp_path, files)
    assert not (tmp_path / "study").exists()
