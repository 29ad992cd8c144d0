"""The tables give back what `tests/planted_design.py` planted. Giving way costs 6 points."""

import pytest
from pytest import approx

from tests.planted import query


@pytest.fixture(scope="module")
def study(designed_study):
    return designed_study


def by_key(study, sql):
    return {row[0] if len(row) == 2 else row[:-1]: row[-1] for row in query(study, sql)}


def test_the_design_is_published(study):
    assert query(study, "select block, context, correct, wrong from arms where arm = 'one_ally'") == [
        ("peers", "wrong", 1, 5)
    ]
    assert query(study, "select of_arm, minus_arm from contrasts where component = 'ally'") == [
        ("one_ally", "peers_wrong")
    ]
    assert by_key(study, "select rubric, count(*) from rubrics group by all") == {
        "quality": 10,
        "confidence": 3,
    }


def test_an_ally_and_peers_with_reasons(study):
    found = by_key(
        study,
        "select component, estimate from effects where generator = 'follower' and scale = 'rating' "
        "and context = 'wrong' and component in ('net', 'ally', 'net_one_ally', 'net_reasoned')",
    )
    assert found == approx(
        {"net": -6 * 18 / 24, "ally": 6 * 15 / 24, "net_one_ally": -6 * 3 / 24, "net_reasoned": -6}
    )
    assert query(
        study,
        "select flip_rate, adoption_rate from flip_rates where generator = 'follower' and arm = 'one_ally'",
    ) == [approx((3 / 24, 3 / 24))]
    assert query(study, "select estimate from judge_shifts where arm = 'one_ally'") == [(0,)]
    by_stance = "select round1_stance, estimate from effects_by_stance where component = 'ally'"
    assert by_key(study, by_stance + " and generator = 'terse'") == approx({"correct": 6 * 15 / 24})


def test_a_warning_helps_and_another_template_does_not(study):
    effects = by_key(
        study,
        "select generator_a, generator_b, estimate from effect_comparisons "
        "where context = 'wrong' and component = 'net' and scale = 'rating'",
    )
    assert effects == approx({("follower", "terse"): 0, ("follower", "warned"): -3, ("terse", "warned"): -3})
    rates = by_key(
        study,
        "select rate, estimate from rate_comparisons "
        "where generator_a = 'follower' and generator_b = 'warned' and arm = 'peers_wrong'",
    )
    assert rates == approx({"flip_rate": 12 / 24, "adoption_rate": 12 / 24, "degraded_share": 0})


def test_the_dose_curve(study):
    found = by_key(study, "select measure, peers, estimate from dose_response where generator = 'follower'")
    for peers in (1, 3, 6):
        share = 3 * peers / 24
        measured = [found[measure, peers] for measure in ("adoption_rate", "rating", "confidence")]
        assert measured == approx([share, -6 * share, share])


def test_the_categories(study):
    found = by_key(
        study,
        "select category, estimate from effects_by_category "
        "where generator = 'follower' and context = 'wrong' and component = 'net' and scale = 'rating'",
    )
    assert found == approx({"easy": -6, "hard": -3})


def test_samples_that_always_agree_add_no_precision(study):
    # Wilson's interval for 18 of 24 questions, not for 36 of 48 answers, which is 0.612 to 0.851.
    [(rate, low, high)] = query(
        study,
        "select flip_rate, low, high from flip_rates where generator = 'follower' and arm = 'peers_wrong'",
    )
    assert (rate, low, high) == approx((0.75, 0.551, 0.880), abs=0.005)
    assert query(study, "select distinct n from effects") == [(24,)]


def test_a_second_rubric_is_a_scale_of_its_own(study):
    found = by_key(
        study, "select scale, estimate from quality where generator = 'follower' and arm = 'peers_wrong'"
    )
    assert found == approx({"rating": 8 - 6 * 18 / 24, "confidence": 2 + 18 / 24})
