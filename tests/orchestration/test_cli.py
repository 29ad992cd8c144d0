import csv
import io
import json
import shutil

import pytest
from pytest import approx

from app.labelling.validation import Validation
from app.results import open_results
from orchestration.workspace import open_workspace
from tests import planted
from tests.planted import asch, query, value


def test_init_never_overwrites(tmp_path):
    study = tmp_path / "my study"
    assert "\nIt needs a GPU" in asch("init", study, "--preset", "paper").stdout
    (study / "study.toml").write_text("seed = 7")
    assert "never overwrites" in asch("init", study, status=2).stderr
    assert (study / "study.toml").read_text() == "seed = 7"


@pytest.mark.parametrize("command", ["run", "plan", "ui", "app", "sql", "report"])
def test_a_folder_that_is_no_study_is_bad_input(tmp_path, command):
    [message] = asch(command, tmp_path / "missing", status=2).stderr.splitlines()
    assert "missing" in message
    assert not list(tmp_path.iterdir())


def test_a_bad_question_file_or_url_fails_before_any_call(tmp_path):
    with planted.PlantedServer() as server:
        study = planted.write_study(tmp_path, server.url, planted.conformity())
        questions = (study / "questions.csv").read_text()
        (study / "questions.csv").write_text(questions.replace("wrong_answers", "notes"))
        assert "wrong_answers" in asch("run", study, status=2).stderr
    (study / "questions.csv").write_text(questions)
    [message] = asch("run", study, status=2).stderr.splitlines()
    assert "[models.fair]" in message and server.url in message
    assert not server.calls


def test_sql_formats(planted_study):
    sql = (
        "select '=1+1' as text, -2.5 as number, null as nothing, 'nan'::double as undefined, '[red]x' as tag"
    )
    assert json.loads(asch("sql", planted_study, sql, "--format", "json").stdout) == [
        {"text": "=1+1", "number": -2.5, "nothing": None, "undefined": None, "tag": "[red]x"}
    ]
    [row] = csv.DictReader(io.StringIO(asch("sql", planted_study, sql, "--format", "csv").stdout))
    assert (row["text"], row["number"], row["nothing"]) == ("'=1+1", "-2.5", "")
    assert "[red]x" in asch("sql", planted_study, sql).stdout
    assert "Did you mean" in asch("sql", planted_study, "from efects", status=2).stderr
    assert "read-only" in asch("sql", planted_study, "delete from effects", status=2).stderr


def test_sql_lists_the_tables_and_every_column_is_described(planted_study):
    listed = json.loads(asch("sql", planted_study, "--format", "json").stdout)
    assert {"effects", "win_rates", "runs"} < {table["table"] for table in listed}
    assert all(table["description"] for table in listed)
    assert (
        query(
            planted_study,
            "select table_name, column_name from duckdb_columns() where not internal and comment is null",
        )
        == []
    )
    assert (planted_study / "warehouse.duckdb").stat().st_mode & 0o222 == 0


def test_new_labels_and_ratings_enter_the_tables_with_no_call_and_no_new_fit(planted_study, tmp_path):
    study = shutil.copytree(planted_study, tmp_path / "moved")
    [(question_id, outcome)] = query(
        study,
        "select question_id, outcome from review_queue "
        "join pair_verdicts using (question_id, system_a, system_b) "
        "where queued and system_a = 'bee' and pair_verdicts.method = 'hitlc' order by rank limit 1",
    )
    winner, overruled = ("cat", "b") if outcome == "a" else ("bee", "a")
    label = {"question_id": question_id, "system_a": "cat", "system_b": "bee", "winner": winner}
    (study / "labels.jsonl").write_text(json.dumps(label | {"annotator": "test", "source": "queue"}) + "\n")
    with open_workspace(study, None) as workspace:
        before = workspace.labels_fingerprint
    with open_results(study) as results:
        validation = Validation(results, "test", "peers_wrong minus no_peer")
        for answer in validation.sample():
            validation.save(answer, 2 if answer["arm"] == "peers_wrong" else 5, "other")
    with open_workspace(study, None) as workspace:
        assert workspace.labels_fingerprint != before
    run = asch("run", study)
    assert "made 0 calls" in run.stdout and "Fitting" not in run.stderr
    pair = f"question_id = '{question_id}' and system_a = 'bee' and method = 'hitlc'"
    assert value(study, f"select outcome from pair_verdicts where {pair}") == overruled
    by_people = query(study, "select estimate, n_changed from effects where scale = 'people'")
    assert by_people and all(estimate == approx(-3 * changed / 144) for estimate, changed in by_people)
    assert value(study, "select max(n) from judge_accuracy") == 50


def test_a_simulated_study_gives_back_its_truth(tmp_path):
    asch("simulate", tmp_path, "--questions", 60, "--seed", 3)
    assert "smallest effect" in asch("plan", tmp_path).stdout
    asch("run", tmp_path)
    truth = json.loads((tmp_path / "truth.json").read_text())
    found = query(tmp_path, "select generator, context, component, scale, estimate, se from effects")
    true = {
        (row["generator"], row["context"], row["component"], row["scale"]): row["truth"]
        for row in truth["effects"]
    }
    assert {row[:4] for row in found} == set(true)
    for *key, estimate, error in found:
        assert estimate == approx(true[tuple(key)], abs=4 * error)
