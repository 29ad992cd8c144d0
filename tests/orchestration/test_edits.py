"""Any sequence of edits gives the tables of a build from nothing, and an edit builds only what it reaches."""

import hashlib
import random
import re
import shutil
import subprocess
import sys

import pytest
from aiohttp import web

from generation import experiment
from generation.errors import RunError
from generation.inputs.files import journal
from generation.stages.batch import Batch
from orchestration.commands.labels import publish_labels
from orchestration.warehouse import metrics
from orchestration.warehouse.fits import before_fits
from orchestration.warehouse.project import Project
from orchestration.warehouse.raw_tables import collect, collected_tables
from orchestration.warehouse.refresh import refresh
from orchestration.warehouse.stamps import history_stamp, inputs_stamp
from orchestration.workspace import open_workspace
from tests import planted
from tests.orchestration.kills import assert_same, results
from tests.orchestration.test_calling import about, call, edit, raw

DESIGN = planted.conformity(judges='"fair"', more="limit = 3\naudit_questions = 1") + planted.PAIRWISE


@pytest.fixture
def study(tmp_path, server, monkeypatch):
    monkeypatch.setattr(experiment, "TASKS_PER_BATCH", 40)  # two questions
    folder = planted.write_study(tmp_path / "study", server.url, DESIGN + planted.NO_FIT, questions=6)
    call(folder, server)
    return folder


def swap(path, one, other):
    text = path.read_text()
    assert one in text or other in text
    path.write_text(text.replace(other, one, 1) if other in text else text.replace(one, other, 1))


def rate_an_answer(study, server, chance):
    *place, text = chance.choice(
        raw(study, "select dataset, question_id, generator, arm, answer from raw.answers where not failed")
    )
    entry = (hashlib.md5(text.encode()).hexdigest(), chance.randint(1, 5), "wrong", "someone")
    journal.append(study / journal.ANSWER_RATINGS, journal.AnswerRating(*place, *entry))


def label_a_pair(study, server, chance):
    label = ("1", "ant", "cat", chance.choice(["ant", "cat", None]), "someone", "random")
    journal.append(study / journal.PAIR_LABELS, journal.PairLabel(*label))


def change_the_limit(study, server, chance):
    [old] = re.findall(r"limit = (\d)", (study / "study.toml").read_text())
    edit(study, f"limit = {old}", f"limit = {chance.choice([it for it in '2345' if it != old])}")


def reword_a_question(study, server, chance):
    [(item,), *_] = chance.sample(raw(study, "select question_id from raw.questions order by all"), 1)
    swap(study / "questions.csv", f"It is zeta-{item}", f"It is eta-{item}")


def change_an_answer_file(study, server, chance):
    swap(study / "bee.jsonl", "An answer on topic 1", "One answer on topic 1")


def change_the_judge(study, server, chance):
    swap(study / "study.toml", 'judges = ["fair"]', 'judges = ["swayed"]')


def change_a_threshold(study, server, chance):
    swap(study / "study.toml", "samples = 2\n", "samples = 2\nreview_share = 0.5\n")


def replace_a_reply(study, server, chance):
    """As `--retry-failed` does: the later reply counts."""
    [key] = chance.choice(raw(study, "select call_key from raw.answers where not failed order by all"))
    with open_workspace(study, None) as workspace:
        [reply] = workspace.store.lookup([key]).values()
        workspace.store.save(key, ("round1", "follower"), type(reply)(text=f"So. {reply.text}"), 0.0)


def restore_an_older_store(study, server, chance):
    older = study.parent / "older.duckdb"
    shutil.copy(study / ".asch/store.duckdb", older)
    replace_a_reply(study, server, chance)
    call(study, server)
    older.replace(study / ".asch/store.duckdb")


def fail_a_question(study, server, chance):
    [(item,)] = chance.sample(raw(study, "select question_id from raw.questions order by all"), 1)
    swap(study / "questions.csv", f"of item {item}?", f"of this item {item}?")
    server.fault = about(item, "reader", lambda: web.Response(status=400))


LABELS = (rate_an_answer, label_a_pair)
EDITS = (
    *LABELS,
    *(change_the_limit, reword_a_question, change_an_answer_file, change_the_judge, change_a_threshold),
    *(replace_a_reply, restore_an_older_store, fail_a_question),
)


def from_nothing(study):
    copy = study.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    return shutil.copytree(study, copy, ignore=shutil.ignore_patterns("build.*", "warehouse.duckdb"))


def collected(study):
    with open_workspace(study, None) as workspace:
        tallies = collect(workspace)
        with workspace.build_database() as database:
            read = database.connection.execute
            return tallies, {it: read(f"from raw.{it} order by all").fetchall() for it in collected_tables()}


def published(study):
    """As after `asch run`."""
    with open_workspace(study, None) as workspace:
        refresh(workspace, print)
        with workspace.build_database() as database:
            database.stamps.write(history_stamp(workspace))
    return results(study)


def test_any_sequence_of_edits_gives_the_tables_of_a_build_from_nothing(study, server):
    chance = random.Random(0)
    published(study)
    for turn, change in enumerate(chance.sample(EDITS, len(EDITS)), 1):
        change(study, server, chance)
        call(study, server)
        assert collected(study) == collected(from_nothing(study)), change.__name__
        if turn % 5 == 0:
            with open_workspace(study, None) as workspace:  # as `asch run` does while Dagster loads
                assert not metrics.build_metrics(workspace, before_fits(workspace.project), print)
            published(study)
    for change in LABELS:
        change(study, server, chance)
        publish_labels(study)
    assert_same(results(study), published(from_nothing(study)))


def test_a_python_model_follows_a_table_that_it_reads_through_another(tmp_path):
    project, changed = Project(tmp_path), {"int_ratings": "other rows"}
    assert "int_ratings" not in project.nodes["summary"].parents + project.nodes["effects"].parents
    assert inputs_stamp(project, "summary", changed) != inputs_stamp(project, "summary", {})
    assert inputs_stamp(project, "effects", changed) == inputs_stamp(project, "effects", {})


def test_a_higher_limit_asks_only_the_last_batch_again(study, server, monkeypatch):
    collected(study)
    asked, tasks = set(), Batch.tasks

    def noted(batch, step):
        if batch.resolve is not experiment.pretend:
            asked.update(case.position for case in batch.given)
        return tasks(batch, step)

    monkeypatch.setattr(Batch, "tasks", noted)
    edit(study, "limit = 3", "limit = 4")
    assert call(study, server)["follower"] == 8
    assert raw(study, "select count(*) from raw.answers where not failed") == [(4 * 8,)]
    assert asked == {2, 3}


def test_a_label_builds_what_it_reaches_and_publishes_no_other_edit(study, server, monkeypatch):
    with pytest.raises(RunError, match="needs a whole run first"):
        publish_labels(study)
    before = published(study)
    built, run = [], metrics.run_compiled
    monkeypatch.setattr(metrics, "run_compiled", lambda *given: (built.append(given[1]), run(*given)))
    rate_an_answer(study, server, random.Random(0))
    publish_labels(study)
    assert len(results(study)["human_ratings"]) == len(before["human_ratings"]) + 1
    assert "judge_accuracy" in built and not {"effects", "answers", "win_rates"} & set(built)

    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); import orchestration.__main__"
    idle = subprocess.check_output([sys.executable, "-c", script, "run", study], text=True)
    assert {"duckdb", "pandas", "dagster", "aiohttp"} & set(idle.split()) == {"duckdb"}

    server.calls.clear()
    edit(study, "limit = 3", "limit = 4")
    with pytest.raises(RunError, match="needs a whole run first"):
        publish_labels(study)
    assert not server.calls
