"""The life of a managed server, with a stand-in that has a child and ignores SIGTERM."""

import json
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from generation.engines import check_model
from generation.engines.sglang_server import ManagedServer
from generation.errors import InputError, RunError
from generation.models import ModelSettings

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
server = ManagedServer(ModelSettings(engine="sglang", model="m"), pathlib.Path(sys.argv[1]))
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
        "--tp-size 2 --dp-size 4 --mem-fraction-static 0.5"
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
        ManagedServer(ModelSettings(engine="sglang", model="m"), tmp_path)


@pytest.mark.parametrize(("command", "message"), [("", "make sglang"), ("no-such-program", "not a program")])
def test_a_missing_command_is_explained(tmp_path, monkeypatch, command, message):
    monkeypatch.setenv("ASCH_SGLANG", command)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    with pytest.raises(InputError, match=message):
        check_model(ModelSettings(engine="sglang", model="m"))
