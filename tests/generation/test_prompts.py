import pytest

from generation.errors import InputError
from generation.prompts import Templates
from generation.study import Prompts


def overriding(folder, text):
    (folder / "mine.j2").write_text(text)
    return Templates(Prompts(question="mine.j2"), folder)


def test_a_study_can_override_a_template(tmp_path):
    assert overriding(tmp_path, "Q: {{ question }}\n").render("question", question="Why?") == "Q: Why?"


def test_braces_and_quotes_in_a_question_stay_text(tmp_path):
    text = "Is {{ 7 * 7 }} {% raw %} <b>'49'</b>; drop table answers?"
    assert Templates(Prompts(), tmp_path).render("question", question=text).startswith(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ question.__class__.__mro__ }}", "unsafe"),
        ("{{ question }} {% include 'study.toml' %}", "no loader"),
        ("{{ [question] | random }}", "No filter named 'random'"),
        ("{{ question", "cannot be used"),
        ("{{ questoin }}", "questoin"),
        ("The same for every question.", "It differs in: question"),
    ],
)
def test_an_unsafe_or_broken_template_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        overriding(tmp_path, text)


def test_a_template_outside_the_study_is_refused(tmp_path):
    (tmp_path / "private.txt").write_text("{{ question }}")
    (tmp_path / "study").mkdir()
    with pytest.raises(InputError, match="outside the study"):
        Templates(Prompts(question="../private.txt"), tmp_path / "study")


def test_an_absent_block_is_nothing_and_never_the_word_none(tmp_path):
    (tmp_path / "mine.j2").write_text("{{ block }}\n{{ prompt }}")
    assert (
        Templates(Prompts(revision="mine.j2"), tmp_path).render("revision", block=None, prompt="Why?")
        == "Why?"
    )
