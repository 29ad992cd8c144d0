import pytest

from generation.calls import Entail, Form, Generate, Message, Score
from generation.calls.runner import request_keys
from generation.design.models import ModelSettings

CHAT = (Message("user", "Hi"),)


@pytest.mark.parametrize(
    ("asked", "released_key"),
    [
        (Generate(CHAT, 7), "ab305bb3380539d6c710b4832a81e33b"),
        (Generate(CHAT, 7, form=Form("a", 'root ::= "a"')), "ab305bb3380539d6c710b4832a81e33b"),
        (Generate(CHAT, 7, 0.5, 3), "0b818e6d4a8525a0d06c26cc2d7cb766"),
        (Score(CHAT, ("1", "2")), "8fe2fb7df70b68bbf2971b0e365e54c2"),
        (Entail((("a", "b"),)), "a961c6559ff8baca5cb5cf7296d9a71d"),
    ],
)
def test_keys_are_those_of_the_first_release(asked, released_key):
    assert request_keys(ModelSettings(engine="torch", model="m"), [asked]) == {asked: released_key}
