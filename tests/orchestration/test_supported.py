import sys
import tomllib
from pathlib import Path

import pytest

from orchestration import cli
from orchestration.commands import supported


@pytest.mark.parametrize(
    ("platform", "minor", "status", "message"),
    [
        ("linux", 10, 2, "Python 3.11 to 3.13"),
        ("linux", 14, 2, "Python 3.11 to 3.13"),
        ("win32", 12, 2, "WSL"),
        ("linux", 11, 0, ""),
        ("darwin", 13, 0, ""),
    ],
)
def test_the_command_refuses_a_system_where_a_run_would_fail(capsys, platform, minor, status, message):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(cli, "cli", lambda *_, **__: sys.exit(0))
        patch.setattr(cli.gc, "set_threshold", lambda _: None)
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "version_info", (3, minor, 0))
        cli.main()
    assert ended.value.code == status
    assert message in capsys.readouterr().err


def test_pip_refuses_the_same_pythons():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == f">=3.{supported.OLDEST[1]},<3.{supported.NEWEST[1] + 1}"
