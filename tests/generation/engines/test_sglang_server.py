"""The life of a managed server, with a stand-in that has a child and ignores SIGTERM."""

import json
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from generation.design.models import ModelSettings
from generation.engines.opening import check_model
from generation.engines.sglang_server import ManagedServer
from generation.errors import InputError, RunError

STUBBORN = """
import http.server, json, os, signal, subprocess, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(["sleep", "60"])
print(json.dumps({"pids": [os.getpid(), child.pid], "arguments": sys.argv[1:]}), flush=True)
statuses = [503, 200]
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response_only(statuses.pop(0))
        self.end_headers()
signal.alarm(60)
http.server.HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
"""
OWNER = """
import pathlib, sys, time
from generation.engines.sglang_server import ManagedServer, ModelSettings
server = ManagedServer(ModelSettings(engine="sglang", model="/m"), pathlib.Path(sys.argv[1]))
print("ready", flush=True)
time.sleep(60)
"""


def use(monkeypatch, code):
    monkeypatch.setenv("ASCH_SGLANG", shlex.join([sys.executable, "-c", code]))


def all_end(pids):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        states = [p.info["status"] for p in psutil.process_iter(["status"]) if p.pid in pids]
        if set(states) <= {psutil.STATUS_ZOMBIE}:
            return True
        time.sleep(0.1)
    return False


def test_a_server_starts_on_loopback_with_its_settings_and_stops(tmp_path, monkeypatch):
    use(monkeypatch, STUBBORN)
    keys = {"revision": "files:1", "tensor_parallel": 2, "data_parallel": 4, "memory_share": 0.5}
    server = ManagedServer(ModelSettings(engine="sglang", model="/a folder/m", **keys), tmp_path)
    server.stop()
    started = json.loads((tmp_path / "sglang-m.log").read_text().splitlines()[0])
    assert shlex.join(started["arguments"]) == (
        f"--model-path '/a folder/m' --host 127.0.0.1 --port {server.url.rpartition(':')[2]} "
        "--tp-size 2 --dp-size 4 --mem-fraction-static 0.5 --sleep-on-idle"
    )
    assert all_end(started["pids"])


def test_no_server_outlives_a_sigkill(tmp_path, monkeypatch):
    use(monkeypatch, STUBBORN)
    with subprocess.Popen([sys.executable, "-c", OWNER, tmp_path], stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline() == b"ready\n"
        owner.kill()
    assert all_end(json.loads((tmp_path / "sglang-m.log").read_text().splitlines()[0])["pids"])


def test_a_server_that_fails_to_start_shows_its_log(tmp_path, monkeypatch):
    use(monkeypatch, "raise SystemExit('CUDA out of memory')")
    with pytest.raises(RunError, match="CUDA out of memory"):
        ManagedServer(ModelSettings(engine="sglang", model="/m"), tmp_path)


@pytest.mark.parametrize("named", ["", "{python} -m sglang", "env A=1 {python} -m sglang"])
def test_a_server_finds_the_programs_of_its_own_environment(tmp_path, monkeypatch, named):
    folder = tmp_path / ".venv-sglang/bin"
    folder.mkdir(parents=True)
    for name, script in {"python": "ninja", "ninja": "echo the right ninja"}.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("ASCH_SGLANG", named.format(python=shlex.quote(str(folder / "python"))))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    with pytest.raises(RunError, match="the right ninja"):
        ManagedServer(ModelSettings(engine="sglang", model="/m"), tmp_path)


SHARDS = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]


@pytest.mark.parametrize(
    ("files", "weights"),
    [
        (["consolidated.safetensors", "model.safetensors.index.json", *SHARDS], SHARDS),
        (["consolidated.safetensors", "model.safetensors"], ["model.safetensors"]),
        (["model.safetensors.index.json", *SHARDS], []),
        (["consolidated.safetensors"], []),
    ],
)
def test_of_two_copies_of_the_weights_one_is_downloaded_before_the_server_looks(
    tmp_path, monkeypatch, files, weights
):
    def download(model, name, revision):
        (tmp_path / name).write_text(json.dumps({"weight_map": dict(zip("abc", SHARDS * 2, strict=False))}))
        return tmp_path / name

    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda model, revision: ["config.json", *files])
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    use(monkeypatch, f"import glob; print(sorted(glob.glob('*.safetensors', root_dir={str(tmp_path)!r})))")
    with pytest.raises(RunError) as ended:
        ManagedServer(ModelSettings(engine="sglang", model="mistral/m"), tmp_path)
    assert str(ended.value).endswith(f"\n{weights}")


@pytest.mark.parametrize(("command", "message"), [("", "make sglang"), ("no-such-program", "not a program")])
def test_a_missing_command_is_explained(tmp_path, monkeypatch, command, message):
    monkeypatch.setenv("ASCH_SGLANG", command)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    with pytest.raises(InputError, match=message):
        check_model(ModelSettings(engine="sglang", model="/m"))
