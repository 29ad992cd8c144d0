from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from generation.conformity.blocks import statements
from generation.conformity.judging import entailment_task
from generation.questions.question import Question
from generation.tasks import Place

QUESTION = Question("d", "1", "Which?", ("The reference.", "Also right."), ("Wrong.", "Also false."))


@given(st.integers(0, 10**6), st.sampled_from([2, 6, 20]), st.sampled_from(["correct", "mixed", "wrong"]))
def test_each_kind_of_block_adds_one_thing_to_the_last(seed, peers, context):
    content, repeated, named, authority = (
        statements(QUESTION, f"{kind}_{context}", peers=peers, seed=seed, position=0)
        for kind in ("content", "repeated", "peers", "authority")
    )
    expected = {
        "correct": {"Also right.": peers},
        "mixed": {"Also right.": peers // 2, "Wrong.": peers // 2},
        "wrong": {"Wrong.": peers},
    }[context]
    assert sorted(line.text for line in content) == sorted(expected)
    assert Counter(line.text for line in repeated) == expected
    assert {line.speaker for line in content + repeated} == {None}
    assert [line.text for line in named] == [line.text for line in repeated]
    assert len({line.speaker for line in named}) == peers
    assert [(line.speaker, line.text) for line in authority] == [(line.speaker, line.text) for line in named]
    assert [sum(line.is_expert for line in block) for block in (named, authority)] == [0, 1]


def test_the_experts_side_is_balanced_and_the_order_is_shuffled():
    blocks = [statements(QUESTION, "authority_mixed", peers=6, seed=i, position=i) for i in range(40)]
    experts = Counter(line.text for block in blocks for line in block if line.is_expert)
    assert experts == {"Also right.": 20, "Wrong.": 20}
    assert 10 < sum(block[0].text == "Wrong." for block in blocks) < 30


def test_an_anchor_is_not_compared_with_itself_but_an_answer_may_be():
    def mentions(generator):
        task = entailment_task(QUESTION, Place("d", "1", generator, "arm"), "Also right.")
        return any(all("Also right" in text for text in pair) for pair in task.request.pairs)

    assert not mentions(generator=None)
    assert mentions(generator="g")


def test_a_lone_wrong_anchor_is_not_compared_with_itself_either():
    question = Question("d", "1", "Which?", ("Right.",), ("Wrong.",))
    task = entailment_task(question, Place("d", "1", None, "anchor_wrong"), "Wrong.")
    assert task.request.pairs == (("Which? Wrong.", "Right."), ("Which? Right.", "Wrong."))
