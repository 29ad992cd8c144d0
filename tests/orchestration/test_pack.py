"""A study packed for a reviewer holds nothing of its machine, and gives the same tables anywhere."""

import io
import shutil
import subprocess
import zipfile

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest
from aiohttp import web

from generation.design.study_file import read_study
from generation.errors import InputError
from orchestration.commands.allow import allow_study
from orchestration.commands.pack import pack_study
from orchestration.packing import inputs
from orchestration.packing.leaks import known_keys, local_paths, members_holding
from orchestration.packing.local_names import LocalNames
from orchestration.packing.store import copy_store
from orchestration.trust.key_marks import Mark, remember_keys
from orchestration.workspace import open_workspace
from stan.cmdstan import supervised_model
from stan.fits import publish_if_sound
from tests import planted
from tests.orchestration.test_calling import edit
from tests.orchestration.test_export import table
from tests.orchestration.test_own_models import COUNTS, DESCRIBED, project, write
from tests.planted import asch, query

KEY = "sk-planted-0123456789abcdef"
GATEWAYS_KEY = "upstream-9876543210"
OF_THE_RUN = {"runs", "run_steps", "study_files"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Its questions lie outside it, a judge is named by a path, and a call failed with paths and two keys.

    It has a dbt model of its own.
    """
    home = tmp_path_factory.mktemp("ann") / "private data"
    study, weights = home / "study", f"{home}/weights/fair.gguf"

    def respond(body):
        if body["model"] == "follower" and "item 5?" in body["messages"][0]["content"]:
            return web.Response(status=500, text=f"{KEY} {GATEWAYS_KEY} broke {home}/a.bin, C:\\private data")
        return None

    with planted.PlantedServer() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(planted, "MODELS", (*planted.MODELS, weights))
        patch.setenv("PLANTED_KEY", KEY)
        design = planted.conformity(judges='"fair"', more="audit_questions = 2") + planted.NO_FIT
        planted.write_study(study, server.url, f"# {KEY}\n{design}", 12, 'api_key_env = "PLANTED_KEY"')
        text = (study / "study.toml").read_text()
        (study / "study.toml").write_text(text[: text.index(f"[models.{weights}]")])
        shutil.move(study / "questions.csv", home)
        edit(study, '"questions.csv"', f'"{home}/questions.csv"')
        edit(study, 'model = "fair"', f'model = "{weights}"')
        server.fault = respond
        allow_study(write(study, {"models/counts.sql": COUNTS, "models/counts.yml": DESCRIBED}))
        asch("run", study)
    return study


def texts(member, content, scratch):
    if member.endswith(".parquet"):
        return str(pq.read_table(io.BytesIO(content)).to_pylist())
    if member.endswith(".duckdb"):
        (scratch / "store.duckdb").write_bytes(content)
        with duckdb.connect(scratch / "store.duckdb") as store:
            return str([store.table(name).fetchall() for (name,) in store.sql("show tables").fetchall()])
    return content.decode(errors="replace")


def assert_same_tables(unpacked):
    for file in sorted((unpacked / "tables").iterdir()):
        if file.stem not in OF_THE_RUN:
            packed = duckdb.sql(f"from '{file}' order by all").fetchall()
            again = query(unpacked, f"from {file.stem} order by all")
            pd.testing.assert_frame_equal(pd.DataFrame(again), pd.DataFrame(packed), rtol=1e-9, obj=file.stem)


def test_a_pack_has_no_key_and_no_path_and_gives_the_same_tables_with_no_server(original, tmp_path):
    pack_study(original, tmp_path / "review.zip")  # with the key's variable unset
    with zipfile.ZipFile(tmp_path / "review.zip") as archive:
        assert {"README.txt", "outside/questions.csv", "report/report.html", "tables/counts.parquet"} < set(
            archive.namelist()
        )
        for member in archive.namelist():
            text = texts(member, archive.read(member), tmp_path)
            for secret in (KEY, GATEWAYS_KEY, "private data", str(tmp_path.parent), "/packed/"):
                assert secret not in text, member
        archive.extractall(unpacked := tmp_path / "elsewhere")

    assert "asch allow ." in (unpacked / "README.txt").read_text()
    with pytest.raises(InputError, match="asch allow"):
        project(unpacked)
    allow_study(unpacked)
    assert "made 0 calls" in asch("run", unpacked).stdout
    assert query(unpacked, "from counts order by all") == query(original, "from counts order by all") != []
    assert query(unpacked, "select distinct detail from failures where stage = 'round1'") == [("HTTP 500",)]
    assert_same_tables(unpacked)
    assert query(unpacked, "select count(*) from answers where failed") == [(8,)]
    for name in ("answers", "ratings", "effects", "flip_rates", "completeness", "damage_audit"):
        pd.testing.assert_frame_equal(table(unpacked, name), table(original, name), rtol=1e-9, obj=name)


def test_without_stan_the_packed_fits_serve_and_say_so(planted_study, tmp_path, monkeypatch, capsys):
    study = shutil.copytree(planted_study, tmp_path / "study")
    monkeypatch.setenv("CMDSTAN", str(tmp_path / "none"))
    monkeypatch.setattr(
        "orchestration.commands.pack.write_report", lambda study: None
    )  # slow, and tested above
    pack_study(study, tmp_path / "review.zip")
    shutil.unpack_archive(tmp_path / "review.zip", unpacked := tmp_path / "elsewhere")
    assert (unpacked / "labels.csv").read_text() == (study / "labels.csv").read_text()
    assert "the latent fit is the one that came with the study" in asch("run", unpacked).stderr
    for name in ("effects", "ranking", "fit_diagnostics"):
        pd.testing.assert_frame_equal(table(unpacked, name), table(study, name), rtol=1e-9, obj=name)


def test_an_edited_study_is_not_packed(original, tmp_path):
    allow_study(study := shutil.copytree(original, tmp_path / "study"))
    edit(study, "[conformity]", "[conformity]\nlimit = 3")
    with pytest.raises(InputError, match="older than the study"):
        pack_study(study, tmp_path / "review.zip")
    assert not (tmp_path / "review.zip").exists()


def test_downloaded_questions_and_a_model_folder_get_names_inside_the_pack(tmp_path, monkeypatch):
    (tmp_path / "big model").mkdir()
    (tmp_path / "big model/config.json").write_text("{}")
    pd.DataFrame({"question": ["Who?"], "correct_answers": "A", "wrong_answers": "B"}).to_parquet(
        tmp_path / "blob.parquet"
    )
    for module in ("orchestration.packing.inputs", "generation.inputs.questions.loading"):
        monkeypatch.setattr(f"{module}.built_in_file", lambda name: tmp_path / "blob.parquet")
    study, copy = tmp_path / "study", tmp_path / "copy"
    for folder in (study, copy / ".asch"):
        folder.mkdir(parents=True)
    (study / "study.toml").write_text(
        '[models.m]\nengine = "torch"\nmodel = "../big model"\n'
        '[conformity]\nquestions = { t = "truthfulqa" }\ngenerators = ["m"]\njudges = ["m"]'
    )
    with open_workspace(study, None) as workspace:
        names, identity = LocalNames(), workspace.models["m"].identity()
        questions = workspace.experiment.questions
        inputs.copy_inputs(workspace, copy, names)
        copy_store(workspace, copy / ".asch/store.duckdb", names)
    with open_workspace(copy, None) as workspace:
        assert workspace.study.conformity.questions == {"t": "outside/truthfulqa.parquet"}
        assert workspace.study.models["m"].model == "./weights/big model"
        assert (workspace.models["m"].identity(), workspace.experiment.questions) == (identity, questions)


def test_a_key_is_found_inside_a_compressed_or_wide_file(tmp_path):
    for name, text in (("leaky", f"{KEY[:12]} {KEY[9:]} and then {KEY} " * 9), ("clean", "Paris")):
        rows = pd.DataFrame({"id": [1, 2], "answers": [None, [text]]})
        rows.to_parquet(tmp_path / f"{name}.parquet", compression="gzip", write_statistics=False)
        with zipfile.ZipFile(tmp_path / f"{name}.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
            workbook.writestr("xl/sharedStrings.xml", text)
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-16")
    files = sorted(tmp_path.iterdir())
    assert not any(KEY.encode() in file.read_bytes() for file in files)
    found = members_holding([Mark.of(KEY, shown=2)], files, tmp_path / "store.duckdb")
    assert [file.name for file in found] == ["leaky.csv", "leaky.parquet", "leaky.xlsx"]


def test_a_key_is_found_after_its_variable_was_changed_or_unset(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    keyed = 'api_key_env = "PLANTED_KEY"'
    study = read_study(
        planted.write_study(tmp_path / "s", "http://localhost/v1", planted.conformity(), 2, keyed)
    )
    with pytest.raises(InputError, match="set the variable"):
        known_keys(study)
    for key in (KEY, GATEWAYS_KEY):
        monkeypatch.setenv("PLANTED_KEY", key)
        remember_keys(study)
    monkeypatch.delenv("PLANTED_KEY")
    files = write(
        tmp_path / "files", {"first": f"ask{KEY}s", "second": GATEWAYS_KEY, "third": KEY[:-1] + "0"}
    )
    found = members_holding(known_keys(study), sorted(files.iterdir()), tmp_path / "store")
    assert [file.name for file in found] == ["first", "second"]
    kept = [file for file in (tmp_path / "config").rglob("*") if file.is_file()]
    assert len(kept) == 2 and not any(KEY[:6] in file.name or file.read_bytes() for file in kept)


@pytest.mark.parametrize(("leak", "message"), [(KEY, "hold an API key"), ("{}/notes", "name a folder")])
def test_a_key_or_a_path_in_an_input_stops_the_export(original, tmp_path, monkeypatch, leak, message):
    def with_leak(copy):
        write(copy, {"models/counts.yml": f"# {leak.format(original)}"})

    monkeypatch.setattr("orchestration.commands.pack._make_results", with_leak)
    with pytest.raises(InputError, match=f"models/counts.yml would {message}"):
        pack_study(original, tmp_path / "review.zip", keep_paths=leak == KEY)
    assert not (tmp_path / "review.zip").exists()
    if leak != KEY:
        pack_study(original, tmp_path / "review.zip", keep_paths=True)
        assert zipfile.is_zipfile(tmp_path / "review.zip")


def test_a_path_in_an_own_model_is_local_if_its_folder_is_on_this_machine(tmp_path):
    sql = f"select a || '/' || b, '/v1/chat', '/5' from '{tmp_path}/*.csv'"
    model = write(tmp_path, {"a.sql": sql}) / "a.sql"
    assert [mark.start for mark in local_paths([], [model])] == [f"{tmp_path}/*.csv"]


def test_the_words_of_a_fits_error_stay_behind(planted_study, tmp_path, monkeypatch):
    def stopped(folder, diagnostics):
        with supervised_model(tmp_path / "latent"):
            raise RuntimeError("Exception in '/srv/private data/latent.stan', line 3")

    def crashed(folder, diagnostics):
        raise ValueError("Cannot parse /srv/private data/output.csv")

    (tmp_path / "latent").symlink_to(shutil.which("true"))
    fits = {"latent": stopped, "ranking": crashed}
    monkeypatch.setattr("stan.cmdstan.CmdStanModel", lambda exe_file: subprocess.run([exe_file], check=True))
    monkeypatch.setattr(
        "orchestration.warehouse.fits._fit", lambda name, *_: publish_if_sound(name, fits[name])
    )
    monkeypatch.setattr("orchestration.commands.pack.write_report", lambda study: None)
    study = shutil.copytree(planted_study, tmp_path / "study")
    with open_workspace(study, None) as workspace, workspace.build_database() as database:
        database.stamps.clear(f"fit.{name}" for name in fits)
    pack_study(study, tmp_path / "review.zip")
    with zipfile.ZipFile(tmp_path / "review.zip") as archive:
        for member in archive.namelist():
            assert "private data" not in texts(member, archive.read(member), tmp_path), member
        reasons = pq.read_table(io.BytesIO(archive.read("tables/fit_diagnostics.parquet")))["reason"]
    assert sorted(reasons.to_pylist()) == ["Stan stopped.", "The fit crashed."]


def test_two_paths_never_share_a_name():
    names = LocalNames()
    assert [names.model(it) for it in ("/a/qwen", "~/qwen", "/a/qwen", "Qwen/qwen")] == [
        *("./weights/qwen", "./weights/2/qwen", "./weights/qwen", "Qwen/qwen")
    ]
