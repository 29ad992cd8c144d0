import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from tests.planted import value

CHECKOUT = Path(__file__).parents[2]


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_the_wheel_runs_a_study_in_a_fresh_environment_and_writes_nothing_beside_its_code(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT], check=True)
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    install = ["--python", python, "install", "--no-compile", "--constraint", CHECKOUT / "constraints.txt"]
    subprocess.run([*pip, *install, *tmp_path.glob("*.whl")], check=True)
    [packages] = (tmp_path / "env/lib").glob("python*/site-packages")
    subprocess.run(["chmod", "-R", "a-w", packages], check=True)
    before = snapshot(packages)  # root ignores the permissions

    environment = {name: setting for name, setting in os.environ.items() if name != "PYTHONPATH"}
    environment["PYTHONPYCACHEPREFIX"] = str(tmp_path / "bytecode")
    for arguments in (
        ["init", "new"],
        ["plan", "new"],
        ["simulate", "my study", "--questions", "30"],
        ["run", "my study"],
        ["report", "my study"],
    ):
        subprocess.run([tmp_path / "env/bin/asch", *arguments], cwd=tmp_path, env=environment, check=True)
    assert value(tmp_path / "my study", "select count(*) > 0 from effects where scale = 'latent'")
    assert snapshot(packages) == before
    subprocess.run(["chmod", "-R", "u+w", packages], check=True)
    shutil.rmtree(tmp_path / "env")  # gigabytes, which pytest would keep
