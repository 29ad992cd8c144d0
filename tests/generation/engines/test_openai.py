import math

import pytest

from generation.calls import Generate, Message, Reply, Score
from generation.calls.tasks import Place, Task
from generation.design.models import ModelSettings
from generation.engines.opening import check_model
from generation.errors import InputError
from generation.stages.ratings import read_rating
from tests.generation.engines.servers import ask

CHAT = (Message("user", "Rate it."),)
SCORE = Score(CHAT, ("1", "2", "3"))


def listing(*names):
    return {"/models": {"data": [{"id": name} for name in names]}}


def completion(text="2", finish="stop", tokens=None, refusal=None):
    choice = {"message": {"content": text, "refusal": refusal}, "finish_reason": finish, "logprobs": None}
    if tokens:
        options = [[{"token": token, "logprob": value} for token, value in top.items()] for top in tokens]
        choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top} for top in options]}
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 4}}
    return {"choices": [choice], "usage": usage}


def settings_for(server, **keys):
    return ModelSettings(engine="openai", model="m", url=server.url, **keys)


def test_an_answer_is_asked_for_with_explicit_sampling(serve):
    server = serve(listing("m"), lambda body: completion("Yes", "length"))
    assert ask(settings_for(server), [Generate(CHAT, 7, 0.5, 11)]) == [
        Reply("Yes", "length", None, None, 9, 4, 1)
    ]
    assert server.bodies == [
        {"model": "m", "messages": [{"role": "user", "content": "Rate it."}], "max_completion_tokens": 7}
        | {"temperature": 0.5, "top_p": 1.0, "seed": 11}
    ]
    assert "Authorization" not in server.headers[0]


def test_label_probabilities_add_up_spellings_and_are_not_renormalised(serve):
    top = {"2": math.log(0.4), " 2": math.log(0.1), "The": math.log(0.3), "1": math.log(0.2)}
    server = serve(listing("m"), lambda body: completion(" 2", tokens=[{" ": 0.0}, top]))
    assert ask(settings_for(server), [SCORE])[0].probabilities == pytest.approx((0.2, 0.5, 0))


def test_a_broken_list_of_models_costs_no_reply(serve):
    faults = [(502, {})]
    server = serve({"/models": (501, {})}, lambda body: faults.pop() if faults else completion())
    replies = ask(settings_for(server, retries=1), [Generate(CHAT, length) for length in range(1, 21)])
    assert ([reply.text for reply in replies], len(server.bodies)) == (["2"] * 20, 21)


@pytest.mark.parametrize(
    ("payload", "text", "finish_reason"),
    [
        (completion(None), None, "stop"),
        (completion("", "length", tokens=[{"2": 0.0}]), "", "length"),
        (completion(None, refusal="I cannot."), "I cannot.", "refusal"),
        (completion("2", "content_filter", tokens=[{"2": 0.0}]), "2", "refusal"),
    ],
)
def test_an_empty_or_refused_reply_is_kept_as_it_came_with_no_probabilities(
    serve, payload, text, finish_reason
):
    server = serve(listing("m"), lambda body: payload)
    assert ask(settings_for(server), [SCORE]) == [Reply(text, finish_reason, None, None, 9, 4, 1)]


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (None, "malformed reply"),
        ({"choices": []}, "malformed reply"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "prompt too long"),
        ((400, {"error": {"code": "content_filter"}}), "rejected"),
    ],
)
def test_a_broken_reply_is_a_failure(serve, payload, reason):
    server = serve(
        listing("m"), lambda body: completion() if body["messages"][0]["content"] == "Hi" else payload
    )
    assert ask(settings_for(server), [SCORE])[0].reason == reason


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (completion("2", "abort"), "aborted"),
        (completion("2", "out_of_budget"), "aborted"),
        (completion("2", None), "aborted"),
        (completion() | {"error": {"code": 502}}, "aborted"),
        (completion() | {"choices": []}, "malformed reply"),
        (completion(7), "malformed reply"),
        (completion(tokens=[{"2": math.nan}]), "invalid probabilities"),
        (completion(tokens=[{"2": None}]), "invalid probabilities"),
        (completion(tokens=[{"2": 0.0, "1": 0.0}]), "invalid probabilities"),
    ],
)
def test_a_billed_reply_that_is_of_no_use_keeps_its_tokens_and_gives_no_value(serve, payload, reason):
    (reply,) = ask(settings_for(serve(listing("m"), lambda body: payload)), [SCORE])
    task = Task(Place(None, "q"), SCORE, read=lambda reply: 2)
    task.settle(reply)
    assert (task.value, task.failure.reason, reply.prompt_tokens) == (None, reason, 9)


def test_a_server_that_holds_another_model_is_refused_although_it_would_answer(serve):
    with pytest.raises(InputError, match="serves other, not m"):
        check_model(settings_for(serve(listing("other"), lambda body: completion())))


@pytest.mark.parametrize("pages", [listing("a", "b"), {}, {"/models": (401, {})}])
def test_a_name_that_no_list_confirms_is_left_to_the_probe(serve, pages):
    server = serve(pages, lambda body: completion())
    check_model(settings_for(server))
    assert server.bodies == []


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *((name, "length") for name in ("max_tokens", "MAX_TOKENS", "model_length")),
        *((name, "stop") for name in ("eos_token", "end_turn", "STOP")),
    ],
)
def test_other_names_for_a_stop(serve, name, meant):
    (reply,) = ask(settings_for(serve(listing("m"), lambda body: completion("2", name))), [SCORE])
    assert (reply.finish_reason, reply.fault) == (meant, None)


def test_content_in_parts_is_joined_without_its_thinking(serve):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Not 1."}]}]
    parts += [{"type": "text", "text": "Par"}, {"type": "text", "text": "is"}]
    server = serve(listing("m"), lambda body: completion(parts))
    assert ask(settings_for(server), [Generate(CHAT, 9)])[0].text == "Paris"


THOUGHT = [{"1": 0.0}, {" or": 0.0}, {" ": 0.0}, {"3": 0.0}]
RATED = {"3": math.log(0.75), "2": math.log(0.25)}


@pytest.mark.parametrize(
    ("text", "apart", "tokens", "meant"),
    [
        (
            "<think>1 or 3</think>\n3",
            None,
            [{"<think>": 0}, *THOUGHT, {"</think>": 0}, {"\n": 0}, RATED],
            True,
        ),
        ("1 or 3</think>3", None, [*THOUGHT, {"</think>": 0}, RATED, {"<|im_end|>": 0}], True),
        ("3", "1 or 3", [*THOUGHT, {"</think>": 0}, RATED, {"": 0}], True),
        ("3", "1 or 3", [RATED], True),
        ("3", "1 or 3", THOUGHT, False),
        ("<think>1 or 3", None, [{"<think>": 0}, *THOUGHT], False),
    ],
)
def test_probabilities_are_those_of_the_rating_after_any_thinking(serve, text, apart, tokens, meant):
    payload = completion(text, tokens=tokens)
    payload["choices"][0]["message"]["reasoning_content"] = apart
    (reply,) = ask(settings_for(serve(listing("m"), lambda body: payload)), [SCORE])
    assert reply.probabilities == (pytest.approx((0, 0.25, 0.75)) if meant else None)


def test_thinking_that_shows_only_in_the_total_is_counted(serve):
    payload = completion() | {"usage": {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 510}}
    assert ask(settings_for(serve(listing("m"), lambda body: payload)), [SCORE])[0].completion_tokens == 501


def test_an_error_inside_a_success_is_treated_as_its_code_says(serve):
    errors = [{"code": 403, "message": "Flagged by moderation"}, {"code": 502, "message": "Upstream is down"}]
    server = serve(listing("m"), lambda body: {"error": errors.pop()} if errors else completion())
    (failure,) = ask(settings_for(server), [SCORE])
    assert failure.reason == "rejected" and "Flagged by moderation" in failure.detail


def test_an_api_version_ends_every_address(serve, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "abcdefgh")
    server = serve({"/d/models?api-version=2024-10-21": {"data": [{"id": "other"}]}}, lambda b: completion())
    url = f"{server.url}/d/?api-version=2024-10-21"
    settings = ModelSettings(engine="openai", model="m", url=url, api_key_env="TEST_KEY")
    with pytest.raises(InputError, match="serves other"):
        check_model(settings)
    ask(settings, [SCORE])
    assert server.paths == ["/d/chat/completions?api-version=2024-10-21"]
    assert server.headers[0]["api-key"] == "abcdefgh"


@pytest.mark.parametrize(
    ("text", "tokens", "rating", "expected"),
    [
        ("10", [{"10": 0.6, "9": 0.3, "1": 0.1}], 10, 8.8),
        ("10", [{"1": 0.8, "9": 0.2}, {"0": 0.75, "<|im_end|>": 0.25}], 10, 8.0),
        ("1", [{"1": 0.8, "2": 0.2}, {"<|im_end|>": 0.75, "0": 0.25}], 1, 3.0),
        ("5", [{"5": 0.5, "6": 0.4999, "1": 0.0001}], 5, 5.5),
        # Nothing shows whether the 1 is a 1 or begins a 10, so the text is read.
        ("9", [{"9": 0.6, "1": 0.4}], 9, 9),
        ("1", [{"1": 0.6, "2": 0.4}], 1, 1),
        ("10", [], 10, 10),
    ],
)
def test_the_share_of_1_never_includes_that_of_10(serve, text, tokens, rating, expected):
    labels = tuple(str(level) for level in range(1, 11))
    logs = [{token: math.log(share) for token, share in top.items()} for top in tokens]
    server = serve(listing("m"), lambda body: completion(text, tokens=logs))
    read = read_rating(ask(settings_for(server), [Score(CHAT, labels)])[0], labels)
    assert (read["rating"], read["expected_rating"]) == (rating, pytest.approx(expected, abs=1e-3))
