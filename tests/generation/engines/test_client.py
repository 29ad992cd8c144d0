"""Faults of the network and the server, met through the openai engine. The sglang engine shares the code."""

import asyncio
import base64
import html
import json
import random
import string
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from generation.calls import Generate, Message
from generation.engines import client, pacing
from generation.engines.opening import check_model, open_engine
from generation.engines.redaction import without_key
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


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "Sat, 02 Jan 2021 08:01:00 GMT", "date": "Sat, 02 Jan 2021 08:00:15 GMT"}, 45),
        ({"retry-after": "Sat, 02 Jan 2021 08:01:00 GMT"}, 0),
        *(({"retry-after": text}, 0) for text in ("soon", "-1", "nan", "inf", "")),
        ({}, 0),
    ],
)
def test_each_way_to_ask_for_a_wait_is_read(headers, seconds):
    assert pacing.asked_wait(headers) == seconds


@pytest.mark.parametrize("header", [None, "retry-after-ms"])
def test_a_rate_limit_slows_every_call_and_loses_none(serve, header):
    window, allowed, lock = 0.3, 40, threading.Lock()
    accepted = []

    def limited(body):
        with lock:
            now = time.monotonic()
            if len(accepted) >= allowed and (wait := accepted[-allowed] + window - now) > 0:
                return 429, {}, {header: 1000 * wait} if header else {}
            accepted.append(now)
        return completion()

    server = serve(listing("m"), limited)
    assert [reply.text for reply in ask(settings_for(server, retries=0), questions(200))] == ["2"] * 200
    assert len(server.bodies) < 300


def test_a_minutes_window_with_no_header_is_waited_out(monkeypatch):
    clock = SimpleNamespace(now=1000.0)

    async def sleep(seconds):
        clock.now += seconds

    async def refusals():
        pace, count = pacing.Pace(), 0
        while (sent := await pace.turn()) < 1060:
            assert pace.refused(sent, 0, again=count > 0)
            count += 1
        return count

    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pacing.asyncio, "sleep", sleep)
    assert asyncio.run(refusals()) < 20
    assert clock.now <= 1070


def test_a_reply_that_a_refusal_overtakes_still_shows_that_the_limit_lifts(monkeypatch):
    clock, pace = SimpleNamespace(now=1000.0), pacing.Pace()
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    for sent in range(1000, 2000, 10):
        clock.now = sent + 0.2
        assert pace.refused(sent + 0.1, 0, again=False)
        pace.accepted(sent)


@pytest.mark.parametrize(
    ("message", "reason"), [("Request too large for m", "prompt too long"), ("Slow down", "rate limited")]
)
def test_a_call_that_no_window_admits_fails_alone(serve, monkeypatch, message, reason):
    monkeypatch.setattr(pacing, "PATIENCE", 0.1)
    server = serve(
        listing("m"), lambda body: (429, message) if body["messages"][0]["content"] == "q0" else completion()
    )
    bad, *good = ask(settings_for(server, concurrency=2), questions(20))
    assert (bad.reason, [reply.text for reply in good]) == (reason, ["2"] * 19)


def test_an_outage_as_long_as_the_retries_costs_no_call(serve):
    server = serve(listing("m"), in_turn(DROP, DROP, DROP))
    assert ask(settings_for(server, retries=2), questions(1))[0].text == "2"


def test_calls_in_flight_when_a_server_goes_down_are_not_failures(serve):
    both_sent, delivered, down = threading.Barrier(2, timeout=30), [], threading.Event()

    def last_reply(body):
        if not down.is_set():
            both_sent.wait()
            if body["messages"][0]["content"] == "q1":
                return completion()
            down.wait(30)
        return 503, {}

    def deliver(request, outcome):
        delivered.append(outcome)
        down.set()

    engine = open_engine(settings_for(serve(listing("m"), last_reply), retries=0), None)
    with pytest.raises(RunError, match="No call to m"):
        engine.run([questions(2)], deliver)
    assert [outcome.text for outcome in delivered] == ["2"]


def test_no_wait_is_unbounded(serve, monkeypatch):
    monkeypatch.setattr(client, "LONGEST_WAIT", 0.01)
    server = serve(listing("m"), in_turn((503, {}, {"Retry-After": "86400"})))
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
    assert sum(body["messages"][0]["content"] == "q0" for body in server.bodies) == 4


def test_a_hang_is_tried_twice(serve):
    over = threading.Event()
    server = serve(
        listing("m"), lambda b: over.wait(30) if b["messages"][0]["content"] == "q0" else completion()
    )
    assert ask(settings_for(server, timeout=1), questions(1))[0].reason == "timeout"
    over.set()
    assert [body["messages"][0]["content"] for body in server.bodies] == ["q0", "Hi", "q0", "Hi"]


@pytest.mark.parametrize("fault", [DROP, (500, {}), (429, {}), (403, {}), None])
def test_a_server_that_stays_broken_stops_the_run(serve, monkeypatch, fault):
    monkeypatch.setattr(pacing, "PATIENCE", 0.005)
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
        ((429, {}, {"Retry-After": "86400"}), RunError, "quota .* 1,440 minutes"),
    ],
)
def test_a_wrong_key_or_a_spent_quota_stops_at_once(serve, monkeypatch, fault, error, message):
    monkeypatch.setenv("TEST_KEY", KEY + "\n")
    server = serve(listing("m"), lambda body: fault)
    with pytest.raises(error, match=message) as raised:
        ask(settings_for(server, api_key_env="TEST_KEY", concurrency=1), questions(9))
    assert [headers["Authorization"] for headers in server.headers] == [f"Bearer {KEY}"]
    assert KEY[:7] not in str(raised.value)


@pytest.mark.parametrize("echo", [KEY, quote(KEY, safe=""), base64.b64encode(KEY.encode()).decode()[:-1]])
def test_a_key_that_a_server_echoes_is_not_recorded(serve, monkeypatch, echo):
    monkeypatch.setenv("TEST_KEY", KEY)
    server = serve(listing("m"), in_turn((400, {"error": f"Bad header: Bearer {echo}"})))
    (failure,) = ask(settings_for(server, api_key_env="TEST_KEY"), questions(1))
    assert failure.detail == 'HTTP 400 {"error": "Bad header: Bearer [key]"}'


SPELLINGS = {
    "url": lambda key: quote(key, safe=""),
    "url twice": lambda key: quote(quote(key, safe="")),
    "url, every byte": lambda key: "".join(f"%{ord(c):02x}" for c in key),
    "json": lambda key: key.replace("/", "\\/").replace("+", "\\u002B"),
    "json in json": lambda key: json.dumps("".join(f"\\u{ord(c):04x}" for c in key))[1:-1],
    "html": lambda key: html.escape(key).replace("/", "&#x2F;").replace("+", "&#43;"),
    "hex": lambda key: key.encode().hex().upper(),
    **{
        f"base64 after {before!r}": lambda key, before=before: (
            base64.b64encode((before + key).encode()).decode().rstrip("=")
        )
        for before in ("", "u:", "Bearer ")
    },
    "url-safe base64": lambda key: base64.urlsafe_b64encode(key.encode()).decode().rstrip("="),
    "masked": lambda key: f"{key[:5]}****{key[-4:]}",
    "last four": lambda key: f"...{key[-4:]}",
    "cut": lambda key: key[:14],
    "cut and encoded": lambda key: quote(key[9:20], safe=""),
    "lower case": str.lower,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_key_is_hidden_in_any_spelling_and_the_message_is_kept(spelling):
    rng = random.Random(0)
    for _ in range(30):
        key = "sk-" + "".join(rng.choices(string.ascii_letters + string.digits + "/+-_" * 3, k=40))
        said = '{"error": "max_tokens is 100% wrong... for /v1?key=%s&n=1"}'
        assert without_key(said.replace("%s", SPELLINGS[spelling](key)), key) == said.replace("%s", "[key]")


def test_a_placeholder_key_leaves_other_words_whole():
    assert without_key("max_tokens is wrong for x.", "x") == "max_tokens is wrong for [key]"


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
