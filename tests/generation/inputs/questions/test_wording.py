"""Stems and options written for these tests, in the styles of ARC and MMLU-Pro."""

import pytest

from generation.inputs.questions.wording import needs_figure, needs_options, refers_to_options


@pytest.mark.parametrize(
    "stem",
    [
        "Which of the following melts first?",
        "Which one of these is a reptile?",
        "Of the following, the densest is",
        "All of the following conduct heat except",
        "A kite rises. Which statement about it is correct?",
        "Which is a mixture?",
        "Which habit would save the most water?",
        "If a pond dries up, which change follows?",
        "During which activity should goggles be worn?",
        "Which metal is NOT magnetic?",
        "What animal is least likely to hibernate?",
        "What is an example of a lever?",
        "Which gas below is inert?",
        "Select the correct statement about tides.",
        "Statement 1 | Ice floats. Statement 2 | Iron floats.",
    ],
)
def test_a_stem_that_needs_its_options(stem):
    assert needs_options(stem)


@pytest.mark.parametrize(
    "stem",
    [
        "Which gas do we breathe out?",
        "Which type of lens spreads light?",
        "Which best explains why ice floats?",
        "Use the following data: 2, 4, 9. What is the mean?",
        "A cart, which weighs 3 kg, moves at 2 m/s. What is its momentum?",
        "The rate at which velocity changes is called",
        "A seed sprouts toward a lamp. This is an example of",
        "All but one bulb broke, except in the hall. How many are left?",
    ],
)
def test_a_stem_that_stands_alone(stem):
    assert not needs_options(stem) and not needs_figure(stem)


def test_a_stem_that_needs_a_figure():
    assert needs_figure("Find the current in Fig. 3.") and needs_figure("The graph below shows a trip.")
    assert not needs_figure("Where in the periodic table is neon?")


def test_options_that_refer_to_other_options():
    referring = [
        "All of the above.",
        "none of these",
        "Both A and B",
        "I and III only",
        "II only",
        "True, False",
    ]
    standing = [
        "None",
        "Both are mammals",
        "above the clouds",
        "A and B antigens",
        "II",
        "False",
        "all of the water",
    ]
    assert [option for option in referring + standing if refers_to_options(option)] == referring
