import pytest
from pydantic import ValidationError

from generation.design.models import ModelSettings

API = {"engine": "openai", "model": "m", "url": "http://127.0.0.1:1/v1"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (API | {"url": None}, "needs a url"),
        (API | {"url": "127.0.0.1:1"}, "must be an address"),
        (API | {"url": "http://127.0.0.1:port"}, "Port"),
        (API | {"url": "http://me:secret@127.0.0.1"}, "no password"),
        (API | {"api_key_env": "sk-secret"}, "pattern"),
        (API | {"device": "cpu"}, "device is for the torch or nli engine"),
        (API | {"url": "http://127.0.0.1/v1?api-version=1&key=secret"}, "no query but api-version"),
        (API | {"engine": "sglang", "tensor_parallel": 2}, "a server that Asch starts"),
        ({"engine": "sglang", "model": "--trust-remote-code"}, "pattern"),
        ({"engine": "sglang", "model": "m", "api_key_env": "KEY"}, "needs the url"),
    ],
)
def test_settings_that_cannot_work_are_refused_without_echoing_a_secret(keys, message):
    with pytest.raises(ValidationError, match=message) as error:
        ModelSettings(**keys)
    assert "secret" not in str(error.value)


def test_identity_holds_what_changes_a_reply_and_nothing_unset():
    plumbing = {"api_key_env": "KEY", "concurrency": 2, "timeout": 1, "retries": 1, "input_price": 1}
    assert ModelSettings(**API, **plumbing).identity() == {"engine": "openai", "model": "m"}
    replies = {"revision": "r", "logprobs": False, "reasoning_effort": "low", "reasoning_tokens": 9}
    assert ModelSettings(**API, **replies).identity() == {"engine": "openai", "model": "m", **replies}
