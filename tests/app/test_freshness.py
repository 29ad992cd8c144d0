import os
import shutil

import duckdb
import pytest

from app.freshness import record, snapshot, staleness
from app.report.document import write_report
from generation.design.study_file import read_study
from generation.inputs.study_files import study_files
from orchestration.commands.sql import print_query
from tests.app.studies import empty_every_table, republish
from tests.orchestration.test_own_models import write

STUDY = """
prompts.rating = "rating.j2"
imports = { ratings = "data/r.csv", verdicts = "../v.csv" }
models.m = { engine = "openai", model = "m", url = "http://127.0.0.1:1/v1" }
conformity = { questions = { a = "q.csv", b = "starter" }, generators = ["m"], judges = ["m"] }
pairwise = { questions = "p.csv", answers = { a = "a.csv", b = "b.csv" }, human_labels = "l.csv" }
"""
NAMED = ["rating.j2", "data/r.csv", "../v.csv", "q.csv", "p.csv", "a.csv", "b.csv", "l.csv"]


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "here" / "study"
    (folder / "data").mkdir(parents=True)
    for name in [*NAMED, "study.toml"]:
        (folder / name).write_text(STUDY)
        os.utime(folder / name, (1, 1))
    return folder


@pytest.fixture
def warehouse(study):
    with duckdb.connect() as connection:
        record(connection, snapshot(study, study_files(read_study(study), study)))
        yield connection


@pytest.mark.parametrize("name", ["study.toml", *NAMED])
def test_an_edit_of_any_named_file_is_noticed(study, warehouse, name):
    assert staleness(study, warehouse) is None
    (study / name).write_text(STUDY.replace("a", "b"))  # the same size
    assert f"older than the study: {name} changed" in staleness(study, warehouse)


@pytest.mark.parametrize("name", ["models/deep/counts.sql", "tests/no_gaps.sql"])
def test_a_new_model_or_test_is_noticed_but_not_an_editors_copy(study, warehouse, name):
    write(study, {"models/.ipynb_checkpoints/counts-checkpoint.sql": "select 1"})
    assert staleness(study, warehouse) is None
    write(study, {name: "select 1"})
    assert f"older than the study: {name} changed" in staleness(study, warehouse)


def test_a_copy_is_as_fresh_as_its_original(study, warehouse, tmp_path):
    copy = shutil.copytree(study, tmp_path / "there", copy_function=shutil.copyfile)
    shutil.rmtree(study.parent)
    assert staleness(copy, warehouse) is None
    (copy / "q.csv").unlink()
    assert "q.csv changed" in staleness(copy, warehouse)


def test_sql_says_it_on_stderr_and_a_released_warehouse_still_opens(planted_study, tmp_path, capsys):
    copy = shutil.copytree(
        planted_study,
        tmp_path / "copy",
        copy_function=shutil.copyfile,
        ignore=shutil.ignore_patterns(".asch"),
    )

    def warning():
        print_query(copy, "select 1 as one", "csv")
        printed = capsys.readouterr()
        assert printed.out == "one\r\n1\r\n"
        return printed.err

    assert warning() == ""
    with (copy / "study.toml").open("a") as file:
        file.write("retries = 2\n")
    assert "older than the study: study.toml changed" in warning()
    republish(planted_study, copy, lambda connection: connection.execute("drop table study_files"))
    assert warning() == ""


def test_the_report_says_it(planted_study, study):
    def edit(connection):
        empty_every_table(connection)
        record(connection, snapshot(study, [study / "q.csv"]))

    republish(planted_study, study, edit)
    assert "older than the study" not in write_report(study).read_text()
    (study / "q.csv").write_text("edited")
    assert "older than the study: q.csv changed" in write_report(study).read_text()
