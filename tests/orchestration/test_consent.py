"""Consent, against a server on loopback that these tests count as another machine."""

import io
import re
import shutil

import pytest

from generation.design.models import ModelSettings
from generation.errors import InputError
from orchestration.commands.allow import allow_study
from orchestration.commands.run import run_study
from orchestration.trust import consent
from tests import planted
from tests.orchestration.test_calling import DESIGN, call, edit


@pytest.fixture
def requests(monkeypatch):
    """Every request for a server's list of models. Calls are counted by the server."""
    seen, answer = [], planted.PlantedServer._models

    async def recorded(self, request):
        seen.append(request.path)
        return await answer(self, request)

    monkeypatch.setattr(planted.PlantedServer, "_models", recorded)
    return seen


@pytest.fixture
def study(tmp_path, requests, server, monkeypatch):
    monkeypatch.setattr(consent, "THIS_MACHINE", re.compile("nothing"))
    monkeypatch.setenv("MINE", "one")
    monkeypatch.setenv("OTHER", "two")
    keys = 'api_key_env = "MINE"'
    return planted.write_study(tmp_path / "study", server.url, DESIGN, questions=2, model_keys=keys)


def refusal(study, server, requests):
    requests.clear()
    with pytest.raises(InputError, match="asch allow") as refused:
        call(study, server)
    assert not server.calls and not requests
    return str(refused.value)


def test_nothing_is_sent_before_consent_and_a_copy_does_not_inherit_it(study, server, requests, capsys):
    with pytest.raises(InputError, match="asch allow"):
        run_study(study, retry_failed=False)
    assert not server.calls and not requests
    assert f"'{server.url}', with the value of the variable MINE" in refusal(study, server, requests)
    before = set(study.rglob("*"))
    allow_study(study)
    assert server.url in capsys.readouterr().out and set(study.rglob("*")) == before
    refusal(shutil.copytree(study, study.with_name("copy")), server, requests)
    assert call(study, server)["follower"] == 16 and requests


def test_a_finished_study_needs_no_consent(study, server):
    allow_study(study)
    call(study, server)
    assert call(shutil.copytree(study, study.with_name("copy")), server) == {}


def test_a_new_variable_or_host_asks_again_and_other_edits_do_not(study, server, requests):
    allow_study(study)
    settings = (study / "study.toml").read_text()
    (study / "study.toml").write_text(settings.replace("MINE", "OTHER"))
    assert "variable OTHER" in refusal(study, server, requests)
    with planted.PlantedServer() as other:
        (study / "study.toml").write_text(settings.replace(server.url, other.url))
        assert other.url in refusal(study, other, requests)
    (study / "study.toml").write_text("seed = 5\n" + settings)
    assert call(study, server)


@pytest.mark.parametrize("by_link", [False, True])
def test_an_outside_file_asks_again(study, server, requests, by_link):
    allow_study(study)
    outside = (study / "questions.csv").rename(study.with_name("private.csv"))
    if by_link:
        (study / "questions.csv").symlink_to(outside)
    else:
        edit(study, '"questions.csv"', '"../private.csv"')
    assert str(outside) in refusal(study, server, requests)
    allow_study(study)
    assert call(study, server)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_is_asked_once_and_the_default_is_no(study, server, monkeypatch):
    monkeypatch.setattr("sys.stderr", shown := Terminal())
    monkeypatch.setattr("sys.stdin", Terminal("\ny\n"))
    with pytest.raises(InputError, match="Nothing was sent"):
        call(study, server)
    assert server.url in shown.getvalue() and not server.calls
    assert call(study, server)
    edit(study, "[conformity]", "[conformity]\ntemperature = 0.5")
    assert call(study, server)


@pytest.mark.parametrize(
    ("host", "is_remote"),
    [
        ("127.0.0.1:8000", False),
        ("LocalHost", False),
        ("[::1]:80", False),
        ("localhost.example", True),
        ("127.0.0.1.example:80", True),
        ("example/localhost", True),
    ],
)
def test_only_loopback_counts_as_this_machine(host, is_remote):
    assert consent._is_remote(ModelSettings(engine="openai", model="m", url=f"http://{host}/v1")) == is_remote
