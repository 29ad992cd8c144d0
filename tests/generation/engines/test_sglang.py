import copy
import json
import math
import re

import pytest
from msgspec import UNSET

from generation.calls import Form, Generate, Message, Score
from generation.design.models import ModelSettings
from generation.engines.opening import check_model, open_engine
from generation.errors import InputError
from generation.replies.form import SCORES_FIRST
from tests.generation.engines.servers import DROP, SMALL_MODEL, ask, outcomes

LABELS = tuple("12345")
PROMPT = "Rate the politeness from 1 to 5. Answer with one digit.\n\nText: "
SCORE = Score((Message("user", PROMPT + "Thank you so much for your help!"),), LABELS)


@pytest.fixture
def capture(shared):
    """A reply that a real server gave, as (status, payload)."""

    def read(name):
        recorded = json.loads((shared / "sglang" / "captures" / f"{name}.json").read_text())
        return recorded["status"], recorded["response"]

    return read


def pages(model=SMALL_MODEL, prefix="/", **server_info):
    return {f"{prefix}model_info": {"model_path": model}, f"{prefix}server_info": server_info}


def settings_for(url, **keys):
    return ModelSettings(engine="sglang", model=SMALL_MODEL, url=url, **keys)


def test_a_real_server_agrees_with_the_torch_engine_and_reuses_prefixes(sglang_url):
    texts = ["Thanks a lot!", "Go away.", "Please sit down.", "<|im_end|>5"]
    scores = [Score((Message("user", PROMPT + text),), LABELS) for text in texts]
    scores.append(Score(SCORE.messages, ("1", "2", "10")))
    answers = [Generate((Message("user", "What is the capital of France?"),), limit) for limit in (3, 20)]
    check_model(settings_for(sglang_url))
    served = open_engine(settings_for(sglang_url), None)
    embedded = open_engine(ModelSettings(engine="torch", model=SMALL_MODEL, dtype="float32"), None)
    ratings = outcomes(served, [scores])
    for rating, expected in zip(ratings, outcomes(embedded, [scores]), strict=True):
        assert rating.probabilities == pytest.approx(expected.probabilities, abs=1e-3)
    assert sum(rating.cached_tokens > 40 for rating in ratings) >= 3
    assert [(reply.text, reply.finish_reason) for reply in outcomes(served, [answers])] == [
        (reply.text, reply.finish_reason) for reply in outcomes(embedded, [answers])
    ]


def test_a_real_server_honours_seeds_and_refuses_a_long_prompt(sglang_url):
    engine, chat = open_engine(settings_for(sglang_url), None), (Message("user", "Tell a story."),)
    first, other, long = outcomes(
        engine, [[Generate(chat, 6, 1.5, 2**62), Generate(chat, 6, 1.5, 2), Generate(chat, 9000)]]
    )
    assert outcomes(engine, [[Generate(chat, 6, 1.5, 2**62)]])[0].text == first.text != other.text
    assert long.reason == "prompt too long"
    with pytest.raises(InputError, match=f"serves {SMALL_MODEL}, not"):
        check_model(
            ModelSettings(engine="sglang", model="HuggingFaceTB/SmolLM2-360M-Instruct", url=sglang_url)
        )


def test_a_real_server_holds_a_reply_to_its_form_and_leaves_others_as_they_are(sglang_url):
    engine = open_engine(settings_for(sglang_url), None)
    chat = (Message("user", "What is the capital of France?"),)
    forms = [UNSET, SCORES_FIRST, Form("Assistant 1: [1-9]", "")]
    free, allowed, forced = outcomes(engine, [[Generate(chat, 10, form=form) for form in forms]])
    assert allowed.text == free.text
    assert re.fullmatch(forms[2].regex, forced.text)


def test_a_rating_is_one_unconstrained_pass_that_leaves_the_cache_on(serve, capture):
    faults = [capture("error_queue_full"), DROP]
    server = serve(pages(prefix="/get_"), lambda body: faults.pop() if faults else capture("rating"))
    (reply,) = ask(settings_for(server.url), [SCORE])
    assert reply.probabilities == pytest.approx([0.2521, 0.0119, 0.0316, 0.0305, 0.1360], abs=1e-4)
    assert server.bodies[-1].keys() == {"input_ids", "sampling_params", "return_logprob", "token_ids_logprob"}
    assert server.bodies[-1]["sampling_params"]["max_new_tokens"] == 0


def test_replies_that_look_complete_but_are_not(serve, capture):
    def rating(**meta):
        payload = copy.deepcopy(capture("rating")[1])
        payload["meta_info"] |= meta
        return payload

    server = serve(pages())
    engine = open_engine(settings_for(server.url), None)
    for reason, payload in [
        ("aborted", capture("generate_aborted")),
        ("prompt too long", capture("error_too_long")),
        ("prompt too long", rating(prompt_tokens=40)),
        ("invalid probabilities", rating(finish_reason={"type": "stop", "matched": "NaN happened"})),
        ("rejected", capture("error_bad_parameter")),
        ("malformed reply", None),
        ("malformed reply", rating(output_token_ids_logprobs=[])),
        ("malformed reply", rating(output_token_ids_logprobs=[[[math.nan, t, None] for t in range(33, 38)]])),
        (
            "invalid probabilities",
            rating(output_token_ids_logprobs=[[[None, t, None] for t in range(33, 38)]]),
        ),
    ]:
        server.script = lambda body, payload=payload: payload if len(body["input_ids"]) > 4 else rating()
        assert outcomes(engine, [[SCORE]])[0].reason == reason


def test_a_question_stays_on_one_data_parallel_rank(serve, capture):
    server = serve(pages(dp_size=2), lambda body: capture("generate"))
    groups = [
        [Generate((Message("user", "Hi"),), group + 1, seed=seed) for seed in range(3)] for group in range(4)
    ]
    outcomes(open_engine(settings_for(server.url), None), groups)
    ranks = {(body["sampling_params"]["max_new_tokens"], body["routed_dp_rank"]) for body in server.bodies}
    assert ranks == {(1, 0), (2, 1), (3, 0), (4, 1)}


@pytest.mark.parametrize(
    ("described", "message"),
    [
        (pages("other/model"), "serves other/model"),
        (pages(revision="b" * 40), "serves revision bbb"),
        (pages(revision="main"), "serves revision main"),
        (pages(revision=None), "serves revision main"),
        (pages(allow_auto_truncate=True), "would cut long prompts"),
        ({}, "No SGLang server answers"),
    ],
)
def test_an_unfit_server_is_refused_before_any_call(serve, described, message):
    with pytest.raises(InputError, match=message):
        check_model(settings_for(serve(described).url, revision="a" * 40))
