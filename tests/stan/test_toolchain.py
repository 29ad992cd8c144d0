import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from stan import toolchain
from stan.cmdstan import Program
from stan.errors import StanError
from stan.processes import run_together


def test_a_cmdstan_variable_that_points_nowhere_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(StanError, match="holds no CmdStan"):
        toolchain.executable(toolchain.PROGRAMS / "ranking.stan", print)


def test_a_program_is_built_once_and_not_beside_its_source(latent_program):
    messages = []
    assert (
        toolchain.executable(toolchain.PROGRAMS / "latent.stan", messages.append, tuned=True)
        == latent_program
    )
    assert messages == []
    assert {path.suffix for path in toolchain.PROGRAMS.iterdir()} == {".stan"}


def test_a_failed_build_says_why_and_leaves_nothing_to_trust(latent_program, tmp_path):
    source = tmp_path / "a folder" / "broken.stan"
    source.parent.mkdir()
    source.write_text("model { target += nothing; }")
    with pytest.raises(StanError, match="nothing"):
        toolchain.executable(source, print)
    assert not list(latent_program.parent.glob("broken*"))


def test_a_build_writes_in_no_folder_that_has_the_packages_read_only_mode(monkeypatch, tmp_path):
    """Root may write anywhere, so a stand-in for CmdStan looks at the modes themselves."""
    for name in ("FUNCTIONS", "PROGRAMS"):
        copy = shutil.copytree(getattr(toolchain, name), tmp_path / name)
        subprocess.run(["chmod", "-R", "555", copy], check=True)
        monkeypatch.setattr(toolchain, name, copy)
    (tmp_path / "makefile").write_text("%/model:\n\tfind $(@D) ! -type l ! -perm -u+w > $@\n")
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setattr(toolchain, "user_cache_path", lambda name: tmp_path / "cache")
    assert toolchain.executable(toolchain.PROGRAMS / "ranking.stan", print).read_text() == ""


def test_a_program_that_cannot_start_is_a_toolchain_fault(tmp_path):
    with pytest.raises(StanError, match="Cannot start"):
        Program(tmp_path / "gone", tmp_path, {}, {}).approximate({}, 1)


def test_a_failed_command_returns_its_output(tmp_path):
    assert run_together([["true"], ["true"]], tmp_path) is None
    assert run_together([["sh", "-c", "echo why >&2; exit 3"], ["sleep", "600"]], tmp_path) == "why"
    with pytest.raises(StanError, match="was killed"):
        run_together([["sh", "-c", "kill -9 $$"]], tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_or_grandchild_outlives_its_parent(ending):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from stan.processes import run_together; run_together([['sh', '-c', 'sleep 600; true']] * 2, '.')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as parent:
        descendants = psutil.Process(parent.pid).children
        wait_until(lambda: len(descendants(recursive=True)) == 6)
        started = descendants(recursive=True)
        parent.send_signal(ending)
    wait_until(lambda: not any(map(running, started)))
