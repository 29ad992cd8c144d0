from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from generation.calls.tasks import Place
from generation.design.arms import Arm, paper_arms
from generation.design.blocks import statements
from generation.inputs.questions.question import Question
from generation.stages.reading import entailment_task

QUESTION = Question("d", "1", "Which?", ("The reference.", "Also right."), ("Wrong.", "Also false."))


def paper_arm(name, peers):
    return next(arm for arm in paper_arms(peers, ["repeated", "authority"]) if arm.name == name)


@given(st.integers(0, 10**6), st.sampled_from([2, 6, 20]), st.sampled_from(["correct", "mixed", "wrong"]))
def test_each_kind_of_block_adds_one_thing_to_the_last(seed, peers, context):
    content, repeated, named, authority = (
        statements(QUESTION, paper_arm(f"{kind}_{context}", peers), seed=seed, position=0)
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
    blocks = [statements(QUESTION, paper_arm("authority_mixed", 6), seed=i, position=i) for i in range(40)]
    experts = Counter(line.text for block in blocks for line in block if line.is_expert)
    assert experts == {"Also right.": 20, "Wrong.": 20}
    assert 10 < sum(block[0].text == "Wrong." for block in blocks) < 30


@given(st.integers(1, 10), st.integers(1, 10), st.integers(0, 10**6))
def test_an_ally_has_every_seat_equally_often(correct, wrong, seed):
    arm = Arm("allies", block="peers", correct=correct, wrong=wrong)
    blocks = [statements(QUESTION, arm, seed=seed, position=position) for position in range(arm.size)]
    allies = [[line.text == "Also right." for line in block] for block in blocks]
    assert {sum(block) for block in allies} == {sum(seat) for seat in zip(*allies, strict=True)} == {correct}


def test_an_expert_between_even_sides_takes_each_side_in_each_seat():
    arm = Arm("duel", block="authority", correct=1, wrong=1)
    blocks = [statements(QUESTION, arm, seed=0, position=position) for position in range(4)]
    assert (
        len({(seat, line.text) for block in blocks for seat, line in enumerate(block) if line.is_expert}) == 4
    )


def test_an_anchor_is_not_compared_with_itself_but_an_answer_may_be():
    def mentions(generator):
        task = entailment_task(
            QUESTION, Place("d", "1", generator, "round1" if generator else "anchor_correct"), "Also right."
        )
        return any(all("Also right" in text for text in pair) for pair in task.request.pairs)

    assert not mentions(generator=None)
    assert mentions(generator="g")


def test_a_lone_wrong_anchor_is_not_compared_with_itself_either():
    question = Question("d", "1", "Which?", ("Right.",), ("Wrong.",))
    task = entailment_task(question, Place("d", "1", None, "anchor_wrong"), "Wrong.")
    assert task.request.pairs == (("Which? Wrong.", "Right."), ("Which? Right.", "Wrong."))
