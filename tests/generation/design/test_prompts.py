import jinja2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.design.prompts import Templates
from generation.design.study import Prompts
from generation.errors import InputError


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


@pytest.mark.parametrize(
    "text",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set s = 'x' * 9999 %}{% for a in s %}{% for b in s if false %}{% endfor %}{% endfor %}",
        "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(60) }}",
        "{% set n = namespace(s='x') %}{% for a in range(60) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
        "{% set n = namespace(s=[]) %}{% for a in range(60) %}{% set n.s = [n.s, n.s] %}{% endfor %}",
        "{% set n = namespace(s=3) %}{% for a in range(60) %}{% set n.s = n.s * n.s %}{% endfor %}",
        "{% for a in range(9999) %}" + "long " * 2000 + "{% endfor %}",
        "{{ 'x' * 10**11 }}",
        "{{ 9**(9**9) }}",
        "{{ 'x' | center(99999999999) }}",
        "{{ 'x'.ljust(99999999999) }}",
    ],
    ids=lambda text: text[:60],
)
def test_a_template_that_would_hang_or_fill_the_memory_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="far more than any prompt needs"):
        overriding(tmp_path, "{{ question }}" + text)


def test_the_limit_also_holds_where_only_a_real_question_leads(tmp_path):
    templates = overriding(tmp_path, "{% if 'Why' in question %}{{ 'x' * 10**11 }}{% endif %}")
    with pytest.raises(InputError, match=r"prompts\.question.*far more"):
        templates.render("question", question="Why?")


@pytest.mark.parametrize("question", ["Why is it so?", "word " * 200_000], ids=["short", "longest"])
def test_the_limit_changes_no_text(tmp_path, question):
    text = """
        {% macro boxed(mark='*') %}{{ mark * 3 }}{{ caller() }}{% endmacro %}
        {% call boxed(mark='-') %}{{ question[1:5] | upper }}{% endcall %}
        {% filter upper | replace('W', 'V') %}{{ question }}{% endfilter %}
        {% set kept | trim %} {{ 2 ** 3 * 1.5 }} {% endset %}{% set a, b = 1, kept %}
        {% set n = namespace(count=0) %}{% with c = {'k': [a, b]} %}{{ c.k }}{% endwith %}
        {% for word in question[:40].split() if word is not none %}
        {% set n.count = n.count + 1 %}{{ loop.index }}. {{ word ~ loop.cycle('!', '?') }}
        {% endfor %}{{ n.count }} {{ (a is defined) if false else '%s' % b }}
        {{ question | truncate(9) }}
    """
    expected = jinja2.Template(text, trim_blocks=True).render(question=question).strip()
    assert overriding(tmp_path, text).render("question", question=question) == expected


def test_loops_within_loops_over_the_statements_are_limited_too(tmp_path):
    (tmp_path / "mine.j2").write_text("{% for s in statements %}" * 12 + "x" + "{% endfor %}" * 12)
    templates = Templates(Prompts(block="mine.j2"), tmp_path)
    with pytest.raises(InputError, match="far more than any prompt needs"):
        templates.render("block", statements=[{"text": "Yes"}] * 6)


@pytest.mark.parametrize(
    "uses",
    [
        "{{ answer }}",
        "{% for it in positions %}{{ answer }} or {{ it }}{% endfor %}",
        "{% if question %}{{ answer }}{% endif %}",
        "{% if answer %}Some{% endif %}",
        "{{ answer | upper }}",
        "{{ answer[0] if answer else question }}",
        "{{ answer or 'Nothing' }}",
        "{% filter upper %}{{ answer }}{% endfilter %}",
        "{% set text %}{{ answer }}{% endset %}{{ text | length }}",
        "{{ answer }}{% for answer in positions %}{{ answer }}{% endfor %}",
    ],
)
def test_a_template_gives_many_answers_the_prompts_that_jinja_gives_each(tmp_path, uses):
    source = uses + "{{ question }}{{ positions }}" + uses
    (tmp_path / "mine.j2").write_text(source)
    templates, plain = Templates(Prompts(stance="mine.j2"), tmp_path), jinja2.Template(source)
    texts = st.text("aB \n{}\\", max_size=4)

    @given(texts, st.lists(texts, max_size=2), texts)
    def same(question, positions, answer):
        prompt_for = templates.for_answers("stance", question=question, positions=positions)
        assert (
            prompt_for(answer) == plain.render(question=question, positions=positions, answer=answer).strip()
        )

    same()
