import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from stan import toolchain
from stan.cmdstan import Program
from stan.errors import FitError, StanError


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
        Program(tmp_path / "gone", tmp_path, {}).approximate({}, 1)


def stand_in(folder, script):
    """A program that describes itself as CmdStan's do, and otherwise runs the script."""
    path = folder / "a program"
    info = "printf 'stan_version_major = 2\\nstan_version_minor = 39\\nstan_version_patch = 0\\n'"
    path.write_text(f'#!/bin/sh\n[ "$1" = info ] && {info} && exit\n{script}\n')
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [("echo Exception: why; exit 3", FitError, "why"), ("kill -9 $$", StanError, "was killed")],
)
def test_a_failure_is_the_fits_and_a_kill_is_not(tmp_path, script, error, message):
    program = Program(stand_in(tmp_path, script), tmp_path, {})
    with pytest.raises(error, match=message):
        program.approximate({}, 1)
    with pytest.raises(error, match=message):
        program.sample([{}, {}], [1, 2])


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
@pytest.mark.parametrize(
    ("work", "sleepers"),
    [("Program(path, path.parent, {}).sample([{}, {}], [1, 2])", 2), ("executable(path, print)", 1)],
    ids=["chains", "compiler"],
)
def test_no_child_or_grandchild_outlives_its_parent(tmp_path, ending, work, sleepers):
    (tmp_path / "makefile").write_text("%/model:\n\tsleep 600; true\n")
    script = (
        "import pathlib, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from stan.cmdstan import Program; from stan.toolchain import executable;"
        f"path = pathlib.Path(sys.argv[1]); {work}"
    )
    command = [sys.executable, "-c", script, stand_in(tmp_path, "sleep 600; true")]
    environment = os.environ | dict.fromkeys(["CMDSTAN", "XDG_CACHE_HOME"], str(tmp_path))
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment) as parent:
        family = psutil.Process(parent.pid)

        def sleeping():
            with suppress(psutil.NoSuchProcess):
                return [child.name() for child in family.children(recursive=True)].count("sleep")

        wait_until(lambda: sleeping() == sleepers)
        started = [family, *family.children(recursive=True)]
        parent.send_signal(ending)
        wait_until(lambda: not any(map(running, started)))
