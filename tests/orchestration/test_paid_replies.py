"""Whatever stops a run, a reply that was billed is in the store."""

import threading
import time

import pytest

from generation.calls import schedule
from generation.errors import RunError
from orchestration.calling import make_calls
from orchestration.progress import LoggedProgress
from orchestration.workspace import open_workspace
from tests.generation.engines.servers import ScriptedServer
from tests.orchestration.test_servers import PAIRWISE, PRICES, Api, rows, run, spent, study_on

__all__ = ["study_on"]


class Staggered(Api):
    """Once four of the study's calls are under way, the first gets `first` and the rest a slow reply."""

    first = None

    def __init__(self, **habits):
        super().__init__(**habits)
        self.together = threading.Barrier(4, timeout=30)
        self.arrived = []

    def __call__(self, body):
        if "Assistant 1" not in body["messages"][0]["content"] or len(self.arrived) >= 4:
            return super().__call__(body)
        self.arrived.append(body)
        self.together.wait()
        if body is self.arrived[0]:
            return self.first or super().__call__(body)
        reply = super().__call__(body)
        time.sleep(0.3)
        return reply


@pytest.mark.parametrize("refusal", [(402, {}), (429, {}, {"Retry-After": "3600"})])
def test_a_spent_quota_loses_no_call_in_flight(study_on, refusal):
    api = Staggered(first=refusal)
    study = study_on(api, PAIRWISE, f"{PRICES}\nconcurrency = 4")
    with pytest.raises(RunError, match="quota"):
        run(study)
    assert spent(study) == pytest.approx(api.bill)
    run(study)
    assert len(api.study_calls()) == 16


def test_an_interrupt_loses_no_call_in_flight(study_on):
    class Interrupted(LoggedProgress):
        def advance(self, step, count, total):
            if count:
                raise RuntimeError("stop")

    api = Staggered()
    study = study_on(api, PAIRWISE, f"{PRICES}\nconcurrency = 4")
    with pytest.raises(RuntimeError, match="stop"), open_workspace(study, None) as workspace:
        workspace.begin_run("interrupted")
        make_calls(workspace, workspace.experiment.steps, Interrupted(lambda line: None), False)
    assert len(api.study_calls()) == 4 and spent(study) == pytest.approx(api.bill)


def test_a_spent_budget_loses_no_call_of_another_server(study_on, monkeypatch):
    class Slow(Api):
        def __call__(self, body):
            reply = super().__call__(body)
            if self.study_calls():
                under_way.set()
                time.sleep(0.5)
            return reply

    class Dear(Api):
        def _words(self, body):
            is_study = "Assistant 1" in body["messages"][0]["content"]
            return ["word"] * 5000 if is_study and under_way.wait(30) else super()._words(body)

    monkeypatch.setattr(schedule, "SECONDS_TO_WIND_DOWN", 0)
    under_way, slow = threading.Event(), Slow()
    other = ScriptedServer({}, slow)
    design = "max_cost = 2\n" + PAIRWISE.replace('["m"]', '["m", "n"]')
    second = (
        f'[models.n]\nengine = "openai"\nmodel = "n"\nurl = "{other.url}"\ninput_price = 0\noutput_price = 0'
    )
    study = study_on(Dear(), design, f"{PRICES}\n{second}")
    try:
        with pytest.raises(RunError, match="max_cost"):
            run(study)
    finally:
        other.stop()
    kept = rows(study, "select count(winner) from raw.verdicts where judge = 'n'")
    assert kept == [(len(slow.study_calls()),)] != [(0,)]


@pytest.mark.parametrize("usage", [True, False])
def test_a_reply_that_ends_in_half_a_character_is_kept(study_on, usage):
    class Halving(Api):
        def _words(self, body):
            return [*super()._words(body), "\nNice \U0001f600 \ud83d"]

    api = Halving(usage=usage)
    study = study_on(api, PAIRWISE)
    run(study)
    assert rows(study, "select distinct winner, reply[-3:] from raw.verdicts") == [
        ("first", "\U0001f600 \ufffd")
    ]
