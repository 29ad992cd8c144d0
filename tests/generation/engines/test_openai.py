import math

import pytest

from generation.calls import Generate, Message, Reply, Score
from generation.engines import check_model
from generation.errors import InputError, RunError
from generation.models import ModelSettings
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


def test_a_server_without_log_probabilities_gives_text(serve):
    refusal = (400, {"error": {"message": "Unsupported parameter: 'logprobs'", "param": "logprobs"}})
    server = serve(listing("m"), lambda body: refusal if "logprobs" in body else completion())
    replies = ask(settings_for(server, concurrency=1), [SCORE, Score(CHAT, ("1", "2"))])
    assert [(reply.text, reply.probabilities) for reply in replies] == [("2", None)] * 2
    assert len(server.bodies) == 3
    with pytest.raises(RunError, match="logprobs"):
        ask(settings_for(server, logprobs=True), [SCORE])


def test_one_rejection_that_names_log_probabilities_does_not_turn_them_off(serve):
    rejected = [False, True, False]
    refusal = (400, {"error": {"message": "Flagged. Parameters: logprobs=true"}})

    def script(body):
        is_probe = body["messages"][0]["content"] == "Hi"
        return refusal if not is_probe and rejected.pop() else completion(tokens=[{"2": 0.0}])

    server = serve(listing("m"), script)
    ask(settings_for(server, concurrency=1), [Score(CHAT, ("2", other)) for other in "134"])
    assert all("logprobs" in body for body in server.bodies) and not rejected


def test_a_broken_list_of_models_costs_no_reply(serve):
    faults = [(502, {})]
    server = serve({"/models": (501, {})}, lambda body: faults.pop() if faults else completion())
    replies = ask(settings_for(server, retries=1), [Generate(CHAT, length) for length in range(1, 21)])
    assert ([reply.text for reply in replies], len(server.bodies)) == (["2"] * 20, 21)


def test_a_reasoning_model_gets_room_to_think_and_no_sampling_parameters(serve):
    refusal = (400, {"error": {"message": "Unsupported value: 'temperature' does not support 0"}})
    server = serve(listing("m"), lambda body: refusal if "temperature" in body else completion())
    with pytest.raises(InputError, match="reasoning_effort"):
        ask(settings_for(server), [SCORE])
    assert ask(settings_for(server, reasoning_effort="low", reasoning_tokens=1000), [SCORE])[0].text == "2"
    assert server.bodies[-1].keys() == {
        "model",
        "messages",
        "seed",
        "max_completion_tokens",
        "reasoning_effort",
    }
    assert server.bodies[-1]["max_completion_tokens"] == 1064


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
        ({"error": {"message": "upstream failed"}}, "malformed reply"),
        (completion("2", "abort"), "aborted"),
        (completion("2", None), "aborted"),
        (completion(tokens=[{"2": math.nan}]), "malformed reply"),
        (completion(tokens=[{"2": None}]), "invalid probabilities"),
        (completion(tokens=[{"2": 0.0, "1": 0.0}]), "invalid probabilities"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "prompt too long"),
        ((400, {"error": {"code": "content_filter"}}), "rejected"),
    ],
)
def test_a_broken_reply_is_a_failure(serve, payload, reason):
    server = serve(
        listing("m"), lambda body: completion() if body["messages"][0]["content"] == "Hi" else payload
    )
    assert ask(settings_for(server), [SCORE])[0].reason == reason


def test_a_server_that_holds_another_model_is_refused_although_it_would_answer(serve):
    with pytest.raises(InputError, match="serves other, not m"):
        check_model(settings_for(serve(listing("other"), lambda body: completion())))


@pytest.mark.parametrize("pages", [listing("a", "b"), {}])
def test_an_unlisted_name_is_tried_once(serve, pages):
    alias = serve(pages, lambda body: completion())
    check_model(settings_for(alias))
    assert len(alias.bodies) == 1
    with pytest.raises(InputError, match="model_not_found"):
        check_model(settings_for(serve(pages, lambda body: (404, {"error": {"code": "model_not_found"}}))))
