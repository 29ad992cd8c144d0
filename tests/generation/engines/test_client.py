"""Faults of the network and the server, met through the openai engine. The sglang engine shares the code."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from generation.calls import Generate, Message
from generation.engines import check_model, client, open_engine
from generation.errors import InputError, RunError
from tests.generation.engines.servers import DROP, ask, outcomes
from tests.generation.engines.test_openai import completion, listing, settings_for

KEY = "sk-test/0123456789"


def questions(count):
    return [Generate((Message("user", f"q{number}"),), 4) for number in range(count)]


def in_turn(*results):
    pending = list(results)
    return lambda body: pending.pop(0) if pending else completion()


@pytest.mark.parametrize("fault", [DROP, (429, {}), (500, {}), (502, "<html>"), (503, {"message": "full"})])
def test_a_passing_fault_is_retried(serve, fault):
    server = serve(listing("m"), in_turn(fault, fault))
    assert ask(settings_for(server), questions(1))[0].text == "2"
    assert len(server.bodies) == 3


def test_retry_after_is_obeyed(serve):
    server = serve(listing("m"), in_turn((429, {}, {"Retry-After": "0.4"})))
    started = time.monotonic()
    assert ask(settings_for(server), questions(1))[0].text == "2"
    assert time.monotonic() - started >= 0.4


def test_no_wait_is_unbounded(serve, monkeypatch):
    monkeypatch.setattr(client, "LONGEST_WAIT", 0.01)
    server = serve(listing("m"), in_turn((429, {}, {"Retry-After": "86400"})))
    assert ask(settings_for(server), questions(1))[0].text == "2"


@pytest.mark.parametrize(("fault", "reason"), [(DROP, "connection lost"), ((500, {}), "server error")])
@pytest.mark.parametrize("count", [1, 5])
def test_a_call_that_always_fails_fails_alone_even_when_it_is_the_only_one_left(serve, fault, reason, count):
    server = serve(
        listing("m"), lambda body: fault if body["messages"][0]["content"] == "q0" else completion()
    )
    bad, *good = ask(settings_for(server, retries=2), questions(count))
    assert bad.reason == reason
    assert [reply.text for reply in good] == ["2"] * (count - 1)
    assert sum(body["messages"][0]["content"] == "q0" for body in server.bodies) == 3


def test_a_hang_is_tried_twice(serve):
    over = threading.Event()
    server = serve(
        listing("m"), lambda b: over.wait(30) if b["messages"][0]["content"] == "q0" else completion()
    )
    assert ask(settings_for(server, timeout=1), questions(1))[0].reason == "timeout"
    over.set()
    assert [body["messages"][0]["content"] for body in server.bodies] == ["q0", "q0", "Hi"]


@pytest.mark.parametrize("fault", [DROP, (500, {}), (429, {}), (403, {}), None])
def test_a_server_that_stays_broken_stops_the_run(serve, fault):
    server = serve(listing("m"), lambda body: fault)
    with pytest.raises(RunError, match="No call to m"):
        ask(settings_for(server, concurrency=2, retries=1), questions(500))
    assert len(server.bodies) < 10


def test_a_server_that_is_gone(serve):
    server = serve(listing("m"))
    engine = open_engine(settings_for(server), None)
    server.stop()
    with pytest.raises(RunError, match="connection lost"):
        outcomes(engine, [questions(500)])
    with pytest.raises(InputError, match=server.url):
        check_model(settings_for(server))


def test_a_restart_with_another_model_delivers_none_of_its_replies(serve):
    def restart(body):
        server.pages, server.script = listing("other"), lambda body: completion("other")
        return DROP

    server, delivered = serve(listing("m"), restart), []
    with pytest.raises(InputError, match="serves other"):
        open_engine(settings_for(server, concurrency=1), None).run(
            [questions(3)], lambda *o: delivered.append(o)
        )
    assert delivered == []


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (
            (401, {"error": {"message": f"Incorrect API key provided: {KEY[:10]}***"}}),
            InputError,
            "Check TEST_KEY",
        ),
        ((429, {"error": {"code": "insufficient_quota"}}), RunError, "quota"),
        ((402, {}), RunError, "quota"),
    ],
)
def test_a_wrong_key_or_a_spent_quota_stops_at_once(serve, monkeypatch, fault, error, message):
    monkeypatch.setenv("TEST_KEY", KEY + "\n")
    server = serve(listing("m"), lambda body: fault)
    with pytest.raises(error, match=message) as raised:
        ask(settings_for(server, api_key_env="TEST_KEY", concurrency=1), questions(9))
    assert [headers["Authorization"] for headers in server.headers] == [f"Bearer {KEY}"]
    assert KEY[:7] not in str(raised.value)


def test_a_key_that_a_server_echoes_is_not_recorded(serve, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    server = serve(listing("m"), in_turn((400, {"error": f"Bad header: Bearer {KEY}"})))
    (failure,) = ask(settings_for(server, api_key_env="TEST_KEY"), questions(1))
    assert failure.detail == 'HTTP 400 {"error": "Bad header: Bearer [key]"}'


def test_a_missing_key_is_named(serve, monkeypatch):
    monkeypatch.delenv("TEST_KEY", raising=False)
    with pytest.raises(InputError, match="Set the variable TEST_KEY"):
        check_model(settings_for(serve(listing("m")), api_key_env="TEST_KEY"))


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve({}, in_turn())
    server = serve(listing("m"), lambda body: (307, {}, {"Location": elsewhere.url}))
    with pytest.raises(InputError, match="redirects"):
        ask(settings_for(server), questions(1))
    assert elsewhere.bodies == []


def test_an_error_in_delivery_comes_out_unwrapped_and_the_engine_works_on_in_a_thread(serve):
    def full_disk(request, outcome):
        raise OSError("No space left")

    engine = open_engine(settings_for(serve(listing("m"), in_turn())), None)
    with pytest.raises(OSError, match="No space left"):
        engine.run([questions(40)], full_disk)
    with ThreadPoolExecutor() as pool:
        assert len(pool.submit(outcomes, engine, [questions(3)]).result()) == 3
