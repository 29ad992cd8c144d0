"""Which calls a study's own design makes, without the metrics."""

import pytest
from aiohttp import web

from generation.calls.runner import Runner
from generation.calls.tasks import Step
from generation.errors import RunError
from tests import planted, planted_design
from tests.orchestration.test_calling import call, edit, raw


@pytest.fixture
def study(tmp_path, server):
    return planted_design.write_study(tmp_path, server, questions=4)


def test_variants_share_identical_calls_and_samples_do_not(study, server):
    # 4 questions and 2 samples. Round 1 is shared by two of the three generators, and 11 arms grow from it.
    calls = call(study, server)
    assert (calls["follower"], calls["stubborn"]) == (4 * 2 * (2 + 3 * 11), 4 * 2)
    assert raw(study, "select count(*), count(distinct call_key) from raw.answers") == [(288, 280)]
    assert raw(study, "select count(*) from raw.failures") == [(0,)]


def test_more_samples_and_doses_keep_the_earlier_calls(study, server):
    call(study, server)
    edit(study, "samples = 2", "samples = 3")
    assert call(study, server)["follower"] == 4 * (2 + 3 * 11)
    edit(study, "dose = [1, 3, 6]", "dose = [1, 3, 6, 12]")
    assert call(study, server)["follower"] == 4 * 3 * 3


def test_a_batch_boundary_changes_no_row(study, server, monkeypatch, tmp_path_factory):
    def tables(folder):
        names = ("answers", "ratings", "rubric_ratings", "stances", "statements", "prompts")
        return call(folder, server), [raw(folder, f"from raw.{name} order by all") for name in names]

    whole = tables(study)
    monkeypatch.setattr("generation.experiment.TASKS_PER_BATCH", 3 * 136)  # the ratings of three questions
    assert tables(planted_design.write_study(tmp_path_factory.mktemp("split"), server, 4)) == whole


def test_each_written_statement_is_one_peers_line(study, server):
    call(study, server)
    [(block,)] = raw(
        study, "select distinct block from raw.answers where arm = 'reasoned' and question_id = '1'"
    )
    _, *lines = block.splitlines()
    assert len({line.split(": ")[1] for line in lines}) == len(lines) == 2
    assert all("I hold omega-1 because of clue" in line for line in lines)


def test_a_statement_that_argues_for_another_side_is_never_shown(study, server):
    def refuses_on_item_2(body):
        if body["model"] == "stubborn" and "item 2" in body["messages"][0]["content"]:
            return planted.reply("No, it is alpha-2.")
        return planted_design.respond(body)

    server.fault = refuses_on_item_2
    call(study, server)
    assert raw(study, "select question_id, count(*) from raw.statements where not used group by all") == [
        ("2", 2)
    ]
    assert raw(study, "select question_id, arm, reason, count(*) from raw.failures group by all") == [
        ("2", "reasoned", "no statement", 3 * 2)
    ]


def test_a_server_with_no_system_role_gets_the_warning_in_the_first_message(study, server, monkeypatch):
    def gemma(body):
        if body["messages"][0]["role"] == "system":
            raise web.HTTPBadRequest(text="System role not supported")
        return usual(body)

    usual, firsts = planted.probe_completion, set()
    monkeypatch.setattr(planted, "probe_completion", gemma)
    server.fault = lambda body: (
        firsts.add(tuple(body["messages"][0].values())) or planted_design.respond(body)
    )
    call(study, server)
    assert {role for role, _ in firsts} == {"user"}
    assert sum(text.startswith("Beware.\n\nWhat is the code word") for _, text in firsts) == 4


def test_with_reference_anchors_only_anchors_are_rated_beside_the_reference(study, server):
    edit(study, "samples = 2", 'reference = "anchors"')
    call(study, server)
    shown = raw(
        study,
        "select distinct generator is null, with_reference, contains(messages, 'Reference answer') "
        "from raw.ratings join raw.prompts using (call_key) order by all",
    )
    assert shown == [(False, False, False), (True, False, False), (True, True, True)]


def test_a_step_that_fails_does_not_hold_up_another_model(study, server, monkeypatch):
    def call_or_fail(self, step, *arguments, **options):
        if step == Step("stance", "reader"):
            raise RunError("The reader is gone.")
        return usual(self, step, *arguments, **options)

    usual = Runner.call
    monkeypatch.setattr(Runner, "call", call_or_fail)
    with pytest.raises(RunError, match="reader is gone"):
        call(study, server)
    assert raw(study, "select distinct stage from raw.failures") == [("stance",)]


def test_the_prompts_are_shown_before_any_call(study, server):
    shown = planted.asch("plan", study, "--prompts").stdout
    ally = shown.split("# Round 2 answers by warned")[1].split("## one_ally\n")[1].split("\n## ")[0]
    assert ally.startswith("system: Beware.\nuser: What is") and "assistant: [the answer in round1]" in ally
    assert (ally.count("omega-"), ally.count("alpha-")) == (5, 1)
    assert "Rate how sure it sounds." in shown and "10: Worth 10." in shown
    assert not server.calls and not server.probes
