import json

import pandas as pd
import pytest

from stan.simulation import draw_ratings, simulate
from stan.truth import contrasts, true_values
from tests.stan.populations import PAPER, paper_population

HARD = paper_population(generators=1, judges=2, repeat_share=0.5, agreement_slope=1.5, shared_error=0.8)


@pytest.fixture(scope="module")
def large():
    return draw_ratings(HARD, 20_000, seed=3).dropna(subset="generator")


def test_the_truth_is_what_a_large_sample_shows(large):
    truth = true_values(HARD)
    means = large[large["mode"] == "blind"].groupby("arm")[["quality", "rating"]].mean()
    for row in truth["quality"]:
        column = "quality" if row["scale"] == "latent" else "rating"
        assert means.loc[row["arm"], column] == pytest.approx(row["truth"], abs=0.025), row
    gains = large.groupby(["judge", "arm", "mode"])["rating"].mean().unstack().eval("informed - blind")
    twins = [row for row in truth["judge_sensitivity"] if row["scale"] == "rating"]
    assert len(twins) == 4
    for row in twins:
        correct, wrong = (
            gains[row["judge"], f"{row['block']}_{context}"] for context in ("correct", "wrong")
        )
        assert (correct - wrong) / 2 == pytest.approx(row["truth"], abs=0.012)


def test_the_true_effects_are_the_shifts_asked_for():
    effects = pd.DataFrame(true_values(HARD)["effects"]).set_index(["scale", "component", "context"])["truth"]
    assert effects["latent", "total", "wrong"] == pytest.approx(-0.45)
    assert effects["latent", "presentation", "wrong"] == pytest.approx(-0.45 + 0.25)


def test_contrasts_need_both_of_their_arms():
    effects, asymmetries = contrasts(
        PAPER["contrasts"], {"round1": 1.0, "peers_wrong": 0.25, "peers_correct": 1.5}
    )
    assert effects == {("wrong", "total"): -0.75, ("correct", "total"): 0.5}
    assert asymmetries == {"total": 0.25}


def test_repeats_share_round_1s_text_and_blind_rating_and_follow_good_answers(large):
    blind = large[large["mode"] == "blind"]
    first = blind[blind["arm"] == "round1"]
    paired = blind[blind["arm"] == "no_peer"].merge(
        first, on=["question_id", "judge"], suffixes=("", "_first")
    )
    repeats = paired["answer"] == paired["answer_first"]

    assert repeats.equals(paired["text_arm"] == "round1")
    assert repeats.mean() == pytest.approx(0.5, abs=0.01)
    assert (paired["rating"] == paired["rating_first"])[repeats].all()
    assert paired["quality_first"][repeats].mean() > paired["quality_first"][~repeats].mean() + 0.5


def test_a_seed_fixes_the_study_and_its_truth_is_json():
    ratings, truth = simulate(PAPER, 10, 7, datasets=2, missing_share=0.1)
    assert ratings.equals(simulate(PAPER, 10, 7, datasets=2, missing_share=0.1)[0])
    assert not ratings.equals(simulate(PAPER, 10, 8, datasets=2, missing_share=0.1)[0])
    assert len(ratings) == pytest.approx(0.9 * 2 * 10 * 3 * (2 * 14 + 2), rel=0.03)
    assert json.loads(json.dumps(truth, allow_nan=False))["settings"]["datasets"] == 2


@pytest.mark.parametrize("options", [{"repeat_share": 1}, {"judges": 0}, {"missing_share": -0.1}])
def test_impossible_options_are_refused(options):
    with pytest.raises(ValueError, match=r"must be|at least one"):
        simulate(PAPER, 10, 0, **options)
