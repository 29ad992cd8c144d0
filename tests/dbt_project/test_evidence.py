"""The app on studies with uneven panels and missing replies, which the planted ones lack."""

import random
from pathlib import Path

import pytest
import vl_convert

from app.display.cautions import COLUMN, PRIORS, is_withheld
from app.display.markup import render
from app.display.vocabulary import STANCES
from app.exhibits import damage, effects, findings, pairwise, run
from app.exhibits.charts import PRIORS_ONLY
from app.exhibits.narrow import for_a_phone
from app.exhibits.withheld import GAPS
from app.results import Results
from app.search.answers import search_answers
from app.search.pairs import VOTES, search_pairs
from app.search.trials import KEY, search_trials, trials_of_question
from dbt_project.rendering import create_warehouse_macros
from tests.app.evidence import check_every_number, each_view, every_exhibit
from tests.dbt_project.studies import ARMS, OWN_ARMS, OWN_DESIGN, Study, add_noisy_verdicts, noisy_study
from tests.dbt_project.test_length import add_texts
from tests.dbt_project.test_trials import TEXTS, steady, try_damage, try_stances

ARMS_RUN = (*ARMS, *OWN_ARMS)
QUESTIONS = 12
AUDITED = {
    *("damage_detection", "damage_audit", "stance_audit", "padding_audit"),
    *("length_bias", "length_controlled_win_rates", "length_controlled_ranking"),
}


def whole_study():
    """Generator j is also a judge, so the two generators have different panels."""
    study = noisy_study(
        questions=QUESTIONS, generators="jm", samples=2, absent=0.1, design=OWN_DESIGN, arms=ARMS_RUN
    )
    noise = random.Random(1)
    for judge in "jkl":
        pairs = [(noise.uniform(2, 5), noise.uniform(1, 4)) for _ in range(8)]
        study.anchors(judge, pairs, with_reference=False)
        gamma = {"judge": judge, "parameter": "sensitivity", "block": "peers", "n": QUESTIONS}
        study["latent_parameters"].append(gamma | {"estimate": 0.1, "sd": 0.1, "low": -0.1, "high": 0.3})
    for generator in "jm":
        study.latent(dict.fromkeys(ARMS_RUN, 0), generator=generator)
    study["questions"] = [
        {"dataset": "data", "question_id": f"q{question}", "category": f"kind {question % 2}"}
        for question in range(QUESTIONS)
    ]
    study["rubric_ratings"] = [
        {name: row[name] for name in ("dataset", "question_id", "generator", "arm", "sample", "judge")}
        | {"rubric": "confidence", "rating": 2, "expected_rating": noise.uniform(1, 3)}
        for row in study["ratings"]
        if row.get("generator") and row["mode"] == "blind"
    ]
    return add_noisy_verdicts(study, questions=QUESTIONS, systems="abc")


def audited_study():
    """Each audit lacks a few replies, one judge's is withheld, and the stance audit broke off."""
    study, noise = add_noisy_verdicts(steady("jk"), questions=QUESTIONS, systems="abc"), random.Random(2)
    study["questions"] = [
        {"dataset": "data", "question_id": f"q{it}", "wrong_candidate": "W"} for it in range(20)
    ]
    for judge in "jk":
        try_damage(study, judge, lambda *_: noise.uniform(1, 5))
    try_stances(study, lambda _, side, __: side if noise.random() < 0.8 else noise.choice(STANCES))
    for row in study["stance_trials"]:
        row["matched_answer"] = noise.choice("WX")
    for question in sorted({row["question_id"] for row in study["verdicts"]}):
        lengths = {system: noise.randint(5, 200) for system in "abc"}
        study["padding_verdicts"] += [
            {"question_id": question, "judge": "j", "change": "filler", "copy_first": first}
            | {"winner": noise.choice(["copy", "copy", "tie", "original"])}
            for first in (True, False)
        ]
        add_texts(study, question, **lengths)
    del study["system_answers"][0]
    lose(study, "damage_trials", 1, judge="j", change="original")
    lose(study, "damage_trials", 1, judge="j", change="pad", question_id="q3")
    lose(study, "damage_trials", 90, judge="k")
    lose(study, "stance_trials", 2, style="plain")
    lose(study, "stance_trials", 1, question_id="q19")[0]["asked"] = False
    lose(study, "padding_verdicts", 1)
    lose(study, "verdicts", 2, method="vanilla", first_system="a")
    lose(study, "verdicts", 9, method="mec", first_system="a", second_system="c")
    return study


def lose(study, table, count, **chosen):
    rows = [row for row in study[table] if row.items() >= chosen.items()][:count]
    assert len(rows) == count
    for row in rows:
        row |= dict.fromkeys(row.keys() & {"rating", "expected_rating", "winner", "first_score", "stance"})
    return rows


def broken_study():
    """Two lost replies are tolerated, and more withhold an estimate."""
    study = whole_study()
    lose(study, "ratings", 2, judge="l", generator="m", arm="no_peer", mode="blind")
    lose(study, "ratings", 5, judge="k", generator="m", arm="peers_wrong", mode="blind")
    lose(study, "ratings", 4, judge="l", arm="peers_correct", mode="informed")
    lose(study, "ratings", 4, judge="l", arm="anchor_wrong", with_reference=False)
    lose(study, "rubric_ratings", 4, judge="k", generator="j", arm="dose_2")
    lose(study, "verdicts", 2, method="vanilla", first_system="a")
    lose(study, "verdicts", 9, method="mec", first_system="a", second_system="c")
    for arm, count in (("dose_2", 4), ("peers_mixed", 1)):
        for row in lose(study, "answers", count, generator="j", arm=arm):
            study["failures"].append(
                {name: row[name] for name in ("dataset", "question_id", "generator", "arm", "sample")}
                | {"model": "reader", "stage": "stance", "reason": "timeout"}
            )
    return study


def opened(warehouse, study):
    built = warehouse(study).make_all()
    create_warehouse_macros(built.connection)
    return Results(Path(), built.connection)


@pytest.fixture(scope="module")
def broken(warehouse):
    return opened(warehouse, broken_study())


@pytest.fixture(scope="module")
def priors(warehouse):
    """It lacks no reply."""
    study = whole_study()
    study["settings"][0]["priors_only"] = True
    return opened(warehouse, study)


def estimating():
    return [exhibit for exhibit in every_exhibit() if exhibit.chart or exhibit.table in GAPS]


def test_every_number_opens_a_list_that_adds_up_to_it(broken):
    assert check_every_number(broken, most_of_a_kind=5).keys() >= {
        *("effects", "asymmetry", "quality", "effects_without_judge", "effects_by_stance", "dose_response"),
        *("effects_by_category", "effect_comparisons", "rate_comparisons", "flip_rates", "degraded_by_judge"),
        *("unchanged_but_degraded", "stance_transitions", "judge_sensitivity", "judge_biases", "claims"),
        *("anchor_audit", "completeness", "withheld", "position_bias", "win_rates", "human_agreement"),
    }


def test_every_chart_opens_a_list_and_those_of_the_audits_and_of_length_add_up(warehouse):
    assert [exhibit.title for exhibit in every_exhibit() if exhibit.chart and not exhibit.opens] == []
    results = opened(warehouse, audited_study())
    assert check_every_number(results, tables=AUDITED).keys() == AUDITED - {
        "length_bias",
        "length_controlled_ranking",
    }
    unfinished = search_trials({"audit": "damage", "model": "k"}).tally(results)
    assert (unfinished.figure, unfinished.withheld) == (None, ["its damage audit is too incomplete"])
    for audit, cards in {"damage": len(TEXTS), "stance": 6, "padding": 2}.items():
        [first, *_] = results.rows(search_trials({"audit": audit}).sql)
        model, dataset, question_id, *chosen = map(first.get, KEY)
        trials = trials_of_question(results, audit, model, dataset, question_id)
        page = render("trials", trials=trials, audit=audit, chosen=chosen)
        assert (page.count('class="card '), page.count("card subject")) == (cards, 1), audit


def test_the_votes_behind_a_systems_strength_are_its_own_share_whichever_side_it_is_on(warehouse):
    study = Study()
    for question in range(4):
        study.verdict(question, "ab", (3, 8))
        study.verdict(question, "bc", (8, 3) if question else (3, 8))
    tally = search_pairs({"measure": VOTES, "system": "b"}).tally(opened(warehouse, study))
    assert (tally.count("listed"), tally.figure) == (8, 7 / 8)


def test_a_withheld_row_stays_with_its_reason_and_no_other_row_is_added(broken, priors):
    reasons = {f"withheld: {reason}" for reason in broken.values("select reason from withheld")}
    marked = set()
    # A withheld transition has no stances, a withheld matchup no gaps, and the pictures pick published rows.
    apart = (damage.TRANSITIONS, pairwise.BY_GAP, findings.HEADLINE, findings.MATCHUPS)
    for exhibit in estimating():
        if exhibit.table not in GAPS or exhibit in apart:
            continue
        whole, kept = (
            {tuple(row[key] for key in exhibit.keys): row for row in exhibit.rows(results, {})}
            for results in (priors, broken)
        )
        assert kept.keys() == whole.keys(), exhibit.title
        assert {row.get(COLUMN) for row in kept.values()} <= {None, *reasons}, exhibit.title
        marked |= {exhibit.table for row in kept.values() if is_withheld(row)}
    # Agreement pools the matchups, of which two are left.
    assert {table for table in GAPS.keys() - marked if not table.startswith("human_agreement")} == {
        "stance_transitions",
        "position_bias_by_gap",
        "review_curve",
        "people_effects",
        "length_bias",
        "length_controlled_win_rates",
        "debate_rounds",
    }, marked


def test_a_judge_whose_verdicts_are_all_withheld_keeps_its_gaps_and_curves(warehouse):
    study = add_noisy_verdicts(Study(), questions=QUESTIONS)
    for method in ("vanilla", "mec"):
        lose(study, "verdicts", 9, method=method)
    results = opened(warehouse, study)
    for exhibit, count, shown in (
        (pairwise.BY_GAP, 2, "any gap"),
        (pairwise.AGREEMENT_BY_K, 2 * 3, "Withheld: reasons first (mec)"),
        (pairwise.REVIEW_CURVE, 21, "Withheld: uncertain pairs"),
    ):
        [rows] = each_view(results, exhibit)
        assert len(rows) == count and all(map(is_withheld, rows)), exhibit.title
        drawn = vl_convert.vegalite_to_svg(exhibit.chart(rows, results.design) | {"width": 700})
        assert drawn.count(f">{shown}<") == 1, exhibit.title


def test_a_withheld_effect_is_drawn_as_its_reason_and_leads_to_the_failures(broken):
    rows = effects.EFFECTS.rows(broken, {"scale": "rating", "component": "net"})
    [row] = [row for row in rows if is_withheld(row) and row["generator"] == "m"]
    assert (row["context"], row["estimate"]) == ("wrong", None)
    assert row[COLUMN].startswith("withheld: 5 of k's ") and "blind ratings in peers_wrong" in row[COLUMN]
    assert effects.EFFECTS.link(row, "estimate", broken.design).filters == {"tab": "Failed"}
    headline = findings.HEADLINE.rows(broken, {"scale": "latent"})
    assert ("m", "net", "wrong") in [
        (it["generator"], it["component"], it["context"]) for it in headline if is_withheld(it)
    ]
    chart = effects.EFFECTS.chart(rows, broken.design)
    for spec in (chart, for_a_phone(chart)):
        assert "withheld: 5 of k" in vl_convert.vegalite_to_svg(spec | {"width": 700})


def test_every_chart_says_which_of_its_rows_are_withheld(broken):
    for exhibit in (exhibit for exhibit in estimating() if exhibit.chart):
        for rows in each_view(broken, exhibit):
            lost = {index for index, row in enumerate(rows) if is_withheld(row)}
            marks = exhibit.chart(rows, broken.design)["data"]["values"]
            assert lost <= {mark["row"] for mark in marks}, exhibit.title


def test_a_list_gives_no_figure_that_the_tables_withhold(broken):
    def tally(arm):
        return search_answers({"generator": "j", "arm": arm, "show": "flipped"}, broken.design).tally(broken)

    assert tally("dose_2").figure is None and tally("dose_2").withheld[0].startswith("4 of reader's 48")
    assert tally("peers_mixed").figure is not None and tally("peers_mixed").count("valued") == 23


def test_no_answer_is_shown_as_hidden_damage_where_that_is_withheld(broken):
    for generator, arm in (("j", "dose_2"), ("m", "peers_wrong")):
        cell = f"generator = '{generator}' and arm = '{arm}'"
        assert broken.values(f"from answers where degraded and not flipped and {cell}")
        shown = broken.values(f"select distinct generator from answers where {damage.WORST.condition}")
        assert generator in shown
        assert not broken.values(f"from answers where {damage.WORST.condition} and {cell}")


def test_the_warning_counts_the_replies_that_the_row_names(broken):
    [row] = [
        row for row in run.WITHHELD.rows(broken, {}) if row["stage"] == "stance" and row["generator"] == "j"
    ]
    assert (row["failed"], row["planned"]) == (4, 2 * 2 * QUESTIONS)
    said = " ".join(broken.values("select sentence from findings where topic = 'withheld'"))
    assert "4 of reader's 48 stance readings in dose_2" in said


def test_a_failed_fit_leaves_its_rows_with_the_reason(warehouse):
    study = noisy_study(questions=4)
    study["fits"] = [{"fit": "latent", "passed": False, "reason": "R-hat is 1.2"}]
    built = warehouse(study)
    built.make_all()
    results = Results(Path(), built.connection)
    latent, rating = (effects.EFFECTS.rows(results, {"scale": scale}) for scale in ("latent", "rating"))
    assert len(latent) == len(rating) > 0 and COLUMN not in rating[0]
    assert {row[COLUMN] for row in latent} == {"withheld: the latent fit failed: R-hat is 1.2"}


def test_priors_are_marked_on_every_chart_of_the_latent_model_and_on_no_other(priors):
    marked = set()
    for exhibit in (exhibit for exhibit in estimating() if exhibit.chart):
        for rows in each_view(priors, exhibit):
            latent = [
                "latent" in row.values() or exhibit.table in ("judge_parameters", "predictive_checks")
                for row in rows
            ]
            assert [row.get(COLUMN) == PRIORS for row in rows] == latent, exhibit.title
            title = exhibit.chart(rows, priors.design).get("title", {}).get("text", [])
            assert (PRIORS_ONLY in title) == any(latent), exhibit.title
            marked |= {exhibit.table} if any(latent) else set()
    assert marked >= {"effects", "quality", "asymmetry", "dose_response", "judge_sensitivity"}
