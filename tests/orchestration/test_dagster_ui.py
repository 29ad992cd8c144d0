"""The Dagster UI in a real browser, under the default executor, from a cold start."""

import json
import subprocess
import time
from urllib.request import Request, urlopen

import psutil
import pytest

from generation.engines.sglang_server import free_port
from orchestration.workspace import open_workspace
from tests import planted
from tests.planted import ASCH, value


def eventually(find, seconds=400):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if found := find():
                return found
        except OSError:
            pass
        time.sleep(0.5)
    raise TimeoutError


class DagsterUI:
    def __init__(self, study, **options):
        self.port, self.children = free_port(), []
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = subprocess.Popen([*ASCH, "ui", study, "--port", str(self.port)], **options)

    def stop(self):
        if self.process.poll() is None:
            self.children = psutil.Process(self.process.pid).children(recursive=True)
            self.process.terminate()
            self.process.wait()

    def ask(self, query):
        request = Request(
            f"{self.url}/graphql", json.dumps({"query": query}).encode(), {"Content-Type": "application/json"}
        )
        with urlopen(request) as response:
            [answer] = json.load(response)["data"].values()
        return answer

    def assets(self):
        nodes = self.ask("{ assetNodes { assetKey { path } groupName description kinds } }")
        return {"/".join(node["assetKey"]["path"]): node for node in nodes}

    def stale(self):
        nodes = self.ask("{ assetNodes { assetKey { path } staleStatus } }")
        return {"/".join(node["assetKey"]["path"]) for node in nodes if node["staleStatus"] == "STALE"}

    def runs(self):
        return self.ask("{ runsOrError { ... on Runs { results { id status } } } }")["results"]

    def outcome(self, runs):
        """The status of the newest of so many runs, once it has ended."""
        ended = {"SUCCESS", "FAILURE", "CANCELED"}
        return eventually(lambda: len(all := self.runs()) == runs and {all[0]["status"]} & ended).pop()

    def launch(self, *path):
        """Of the asset at this path, or with none of them all."""
        selector = (
            'repositoryLocationName: "orchestration.definitions", repositoryName: "__repository__", '
            'jobName: "__ASSET_JOB"'
        )
        if path:
            selector += f", assetSelection: [{{path: {json.dumps(path)}}}], assetCheckSelection: []"
        launched = self.ask(
            f"mutation {{ launchRun(executionParams: {{selector: {{{selector}}}}}) {{ __typename }} }}"
        )
        assert launched == {"__typename": "LaunchRunSuccess"}


@pytest.fixture
def study(tmp_path, server):
    design = planted.conformity(judges='"fair"') + planted.NO_FIT
    return planted.write_study(tmp_path / "my study", server.url, design, model_keys="concurrency = 2")


@pytest.fixture
def ui(study):
    ui = DagsterUI(study)
    try:
        eventually(ui.assets, seconds=120)
        yield ui
    finally:
        ui.stop()
    _, alive = psutil.wait_procs(ui.children, timeout=60)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_one_model_alone_then_cancel_then_materialize_all_during_an_edit_then_stop(
    browser, server, study, ui
):
    assets = ui.assets()
    assert {"round1/follower", "round2/follower", "rating/fair", "effects", "raw/fits", "warehouse"} < set(
        assets
    )
    assert [key for key, node in assets.items() if not (node["description"].strip() and node["kinds"])] == []
    listening = [
        connection.laddr.ip
        for child in psutil.Process(ui.process.pid).children(recursive=True)
        for connection in child.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert set(listening) == {"127.0.0.1"}

    server.delay = 1.0
    ui.launch("round1", "follower")
    eventually(lambda: server.calls.total() >= 6)
    ui.ask(f'mutation {{ terminateRun(runId: "{ui.runs()[0]["id"]}") {{ __typename }} }}')
    assert ui.outcome(runs=1) == "CANCELED"
    assert set(server.calls) == {"follower"} and server.calls.total() < 24
    server.delay = 0

    settings = (study / "study.toml").read_text()
    (study / "study.toml").write_text(settings.replace("judges =", "jugdes ="))
    assert "jugdes" in eventually(lambda: ui.assets().get("study/error_click_to_read"))["description"]
    (study / "study.toml").write_text(settings.replace('judges = ["fair"]', 'judges = ["fair", "swayed"]'))
    eventually(lambda: "rating/swayed" in ui.assets())

    page = browser.new_page(viewport={"width": 1600, "height": 1000})
    page.set_default_timeout(120_000)
    page.goto(f"{ui.url}/asset-groups")
    page.get_by_role("button", name="Materialize all").click()
    eventually(lambda: server.calls["fair"])
    (study / "study.toml").write_text(settings.replace("[conformity]", "[conformity]\ntemperature = 0.5"))
    (study / "questions.csv").write_text((study / "questions.csv").read_text().replace("item", "thing"))
    assert ui.outcome(runs=2) == "SUCCESS"
    assert value(study, "select count(*) from failures") == 0
    assert value(
        study, "select estimate from judge_sensitivity where judge = 'swayed' and block = 'peers'"
    ) == pytest.approx(0.3)
    assert server.calls["follower"] <= 24 * 8 + 2  # only the calls in flight at the cancel were made twice
    lines = "... on EventConnection { events { ... on LogMessageEvent { message } } }"
    log = ui.ask(f'{{ logsForRun(runId: "{ui.runs()[0]["id"]}") {{ {lines} }} }}')
    assert {"message": "Ratings by swayed: 336 of 336"} in log["events"]
    eventually(lambda: {"round1/follower", "rating/fair", "effects", "warehouse"} <= ui.stale())

    # The edit made every call new. Stopping the UI must stop them.
    (study / "questions.csv").write_text((study / "questions.csv").read_text().replace("thing", "item"))
    server.delay, before = 1.0, server.calls.total()
    ui.launch("round1", "follower")
    eventually(lambda: server.calls.total() > before)
    ui.stop()
    with open_workspace(study, on_wait=print):
        assert server.calls.total() - before < 24
