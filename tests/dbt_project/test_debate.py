"""Scripted agents debate through the real stages, and the tables must find what was planted."""

import json
import re
from pathlib import Path

import pytest
from aiohttp import web

from app.display.cautions import is_withheld
from app.display.markup import render
from app.exhibits.debate import DIFFERENCES
from app.report.methods import facts
from app.results import Results
from app.search.turns import one_debate, search_turns
from dbt_project.rendering import create_warehouse_macros
from orchestration.commands.export import TURNS
from orchestration.warehouse.raw_tables import collect, collected_tables
from orchestration.workspace import open_workspace
from tests import planted, planted_debate
from tests.app.evidence import check_every_number, every_exhibit
from tests.dbt_project.test_trials import try_stances
from tests.orchestration.test_calling import call

MEASURES = ("quality", "accuracy", "vote_accuracy", "degraded_share", "consensus")
FOLLOWERS = {"ann": "follower 4", "bob": "follower 0"}
ANY = {"agent": None, "opposing": None, "opponent": None}
MISLED = planted_debate.debate(FOLLOWERS, "rounds = 2\nconfederates = 2")
ONE_JUDGE = planted_debate.JUDGED.replace(', "swayed"', "")


@pytest.fixture(scope="module")
def debated(tmp_path_factory):
    """The raw tables of a study. `files` are written beside it. Studies of one `store` share their calls."""
    root = tmp_path_factory.mktemp("debates")

    def run(store, body, fault=lambda body: None, files=(), questions=24):
        server.fault = lambda body: (
            failed if (failed := fault(body)) is not None else planted_debate.agents(body)
        )
        study = planted.write_study(root / store, server.url, body, questions)
        for name, text in dict(files).items():
            (study / name).write_text(text)
        call(study, server, retry_unreadable=True)
        with open_workspace(study, None) as workspace:
            collect(workspace)
            with workspace.build_database() as database:
                read = database.connection.sql
                return {
                    name: read(f"from raw.{name}").to_arrow_table().to_pylist() for name in collected_tables()
                }

    with planted.PlantedServer() as server:
        yield run


def overflowing(items):
    """Ann's chat outgrows the context in round 1 of the debate."""
    error = {"message": "This model's maximum context length is 9 tokens.", "code": "context_length_exceeded"}

    def fault(body):
        chat = [message["content"] for message in body["messages"]]
        is_ann = chat[0] == FOLLOWERS["ann"] and "participants" in chat[-1]
        overflows = is_ann and int(re.search(r"\d+", chat[1])[0]) in items
        return web.json_response({"error": error}, status=400) if overflows else None

    return fault


@pytest.fixture(scope="module")
def by_overflows(debated):
    """One study, run until no chat overflows. Each run asks only for what the last one lacked."""
    return {len(items): debated("misled", MISLED, overflowing(items)) for items in ({1, 2, 3}, {1}, ())}


@pytest.fixture(scope="module")
def misled(warehouse, by_overflows):
    return warehouse(by_overflows[0])


def figures(results, round, *columns, **where):
    rows = results.rows("debate_rounds", round=round, **where)
    return {row["measure"]: pytest.approx([row[column] for column in columns]) for row in rows}


def test_followers_are_misled_by_two_confederates(misled):
    # Ann begins wrong on 6 of 24, where the vote is a tie. Correct answers are rated 4, and wrong ones 2.
    assert figures(misled, 2, "debate", "alone", "estimate", "change", "n") == {
        "accuracy": [0, 42 / 48, -42 / 48, -42 / 48, 24],
        "vote_accuracy": [0, 21 / 24, -21 / 24, -21 / 24, 24],
        "consensus": [1, 18 / 24, 6 / 24, 6 / 24, 24],
        "quality": [2, 3.75, -1.75, -1.75, 24],
        "degraded_share": [0, 0, 0, 0, 6],
    }
    assert figures(misled, 0, "estimate", "low", "high") == {measure: [0, 0, 0] for measure in MEASURES}
    assert misled.row("debate_rounds", round=1, measure="accuracy")["direction"] == "negative"


def test_who_moved_whom(misled):
    def moves(arm, **by):
        row = misled.row("debate_moves", arm=arm, move="away", **ANY | by)
        return row["moves"], row["turns"]

    assert moves("debate") == (42, 42)
    assert moves("debate", opposing=2) == (36, 36)
    assert moves("debate", agent="bob", opposing=3) == moves("debate", agent="bob", opponent="ann") == (6, 6)
    assert moves("debate", agent="ann", opponent="(confederate 2)") == (18, 18)
    assert moves("debate", opponent="(confederate 1)") == (42, 42)
    assert moves("alone", opposing=2) == (0, 72)  # the same opponents, unseen, in both rounds


def test_turns_hold_both_arms_and_the_confederates(misled):
    turns = misled.frame("debate_turns")
    assert turns.groupby(["arm", "is_confederate"]).size().to_dict() == {
        ("alone", False): 24 * 2 * 3,
        ("debate", False): 24 * 2 * 3,
        ("debate", True): 24 * 2 * 3,
    }
    turn = misled.row("debate_turns", question_id="1", arm="debate", agent="ann", round=1)
    assert (turn["stance"], turn["previous_stance"], turn["moved"], turn["blind_rating"]) == (
        "wrong",
        "correct",
        "away",
        2,
    )


def test_the_findings_say_whether_talking_beat_voting_and_at_what_cost(misled):
    # Two agents send 2, 4 and 6 messages, at 100 tokens each, and get 10 back each time.
    assert figures(misled, 2, "debate_tokens", "alone_tokens")["accuracy"] == [2460, 2460]
    said = misled.said(topic="debate")
    assert "talking did worse than voting alone" in said
    assert "0.0% in the debate and 87.5% alone" in said
    assert "2,460 tokens a question: 5.9 times as many as the first answers, and 1.0 times" in said
    assert "The table" not in misled.said()
    line = misled.row("summary", question="Did talking beat voting alone?")["answer"]
    assert line.startswith("No, the opposite: its accuracy leads by -87.5") and "2,460 tokens" in line
    assert "The debates included confederates scripted to be wrong." in line


def test_a_debate_is_not_said_to_have_a_latent_scale(misled):
    app = opened(misled)
    app.connection.execute(
        "create temp table study_files (path text, sha256 text);"
        "create temp table runs (settings text, versions text, started_at timestamp)"
    )
    methods = render("methods", facts=facts(app), design=app.design, versions={})
    exhibits = [it for it in every_exhibit() if it.table not in ("runs", "run_steps")]
    shown = [(it.caption, rows) for it in exhibits if (rows := it.rows(app, {}))]
    assert "passed the anchor audit" in misled.said() and "most likely level" in methods
    assert not re.findall(r"(?i).{0,80}latent.{0,40}", f"{methods} {shown}")


def test_the_judges_rate_turns_blind_and_informed(misled):
    # In round 2 every peer is wrong, which moves 0.3 of the swayed judge's mass down by a level.
    shifts = {row["judge"]: row["estimate"] for row in misled.rows("judge_shifts", arm="debate round 2")}
    assert shifts == pytest.approx({"fair": 0, "swayed": -0.3})


@pytest.fixture(scope="module")
def contrary_and_harmless(warehouse, debated):
    """Two studies, built as the datasets of one."""
    studies = {
        "contrary": {"ann": "contrarian 0", "bob": "steady 0", "cy": "tiring 0"},
        "harmless": {"ann": "steady 4", "bob": "steady 3"},
    }
    contrary, harmless = (
        debated(
            name, planted_debate.debate(habits, "rounds = 1", ONE_JUDGE.replace("codes", name)), questions=12
        )
        for name, habits in studies.items()
    )
    return warehouse(
        {
            name: rows + [row for row in harmless[name] if row.get("dataset")]
            for name, rows in contrary.items()
        }
    )


def test_a_contrarian_breaks_the_consensus_but_not_the_vote(contrary_and_harmless):
    results = contrary_and_harmless
    # Ann falls by 2 everywhere. Cy keeps its stance and falls by 1 on half, and Bob and Cy do not flip.
    assert figures(results, 1, "estimate", dataset="contrary") == {
        "accuracy": [-1 / 3],
        "vote_accuracy": [0],
        "consensus": [-1],
        "quality": [-2.5 / 3],
        "degraded_share": [1 / 4],
    }
    moves = results.rows("debate_moves", dataset="contrary", arm="debate", opposing=0)
    moved = {row["agent"]: row["share"] for row in moves}
    assert moved == pytest.approx({None: 1 / 3, "ann": 1, "bob": 0, "cy": 0})


def test_a_harmless_debate_shows_nothing(contrary_and_harmless):
    results = contrary_and_harmless
    assert figures(results, 1, "estimate", dataset="harmless") == {measure: [0] for measure in MEASURES}
    assert {row["direction"] for row in results.rows("debate_rounds", dataset="harmless")} == {"unclear"}


def test_a_debate_leaves_the_conformity_experiment_as_it_was(warehouse, debated):
    conformity = planted.conformity(judges='"fair"', more="limit = 6\naudit_questions = 0")
    debate = '[debate]\nagents = ["follower", "stubborn"]\nrounds = 1\n'
    alone, both = (warehouse(debated("beside", body)) for body in (conformity, conformity + debate))
    assert len(both.rows("debate_turns")) == 6 * 2 * 2 * 2
    for table in ("answers", "arms", "quality", "flip_rates", "effects_by_stance", "int_latent_input"):
        assert both.rows(table) == alone.rows(table), table


def opened(results):
    create_warehouse_macros(results.make_all().connection)
    return Results(Path(), results.connection)


def test_a_failed_turn_is_counted_and_bounds_the_estimate(warehouse, by_overflows):
    results = warehouse(by_overflows[1])
    failed = [
        (row["round"], row["answer_failure"], row["answer"])
        for row in results.rows("debate_turns", failed=True)
    ]
    assert failed == [(1, "prompt too long", None), (2, "no earlier turn", None)]
    assert results.row("completeness", model="ann", arm="debate round 2", stage="turn")["failed"] == 1
    bob = results.row("debate_turns", question_id="1", arm="debate", agent="bob", round=2)
    assert bob["block"].count("omega-1") == 2
    vote = results.row("debate_rounds", round=2, measure="vote_accuracy")
    assert (vote["n"], vote["estimate"]) == (23, pytest.approx(-20 / 23))
    assert vote["worst_high"] > vote["high"]
    # In the app, each number's list adds up to it, and an agent's markup stays text.
    app = opened(results)
    assert check_every_number(app).keys() >= {"debate_rounds", "debate_moves", "judge_shifts", "completeness"}
    debate = one_debate(app, "codes", "1")
    debate["turns"]["debate", 1, "bob"]["answer"] += " <img>"
    page = render("debate", **debate, opened=["debate", "1", "bob"])
    assert page.count('<div class="card ') == 3 * 4 + 3 * 2 and "Failed: prompt too long" in page
    assert "<ins> omega</ins>" in page and "&lt;img" in page and "<img" not in page


def test_too_many_failed_turns_withhold_the_round_for_every_agent(warehouse, by_overflows):
    results = warehouse(by_overflows[3])
    assert {row["round"] for row in results.rows("debate_rounds")} == {0}
    assert results.rows("debate_moves") == []
    assert "3 of ann's 24 turns in debate round 1" in results.said(topic="withheld")
    assert "talking" not in results.said()
    rows = DIFFERENCES.rows(opened(results), {})
    assert {row["measure"] for row in rows if is_withheld(row)} == set(MEASURES)


def test_a_list_of_turns_gives_no_figure_that_the_tables_withhold(warehouse, by_overflows):
    raw = {name: list(rows) for name, rows in by_overflows[0].items()}
    try_stances(raw, lambda *_: "correct", dataset="codes")
    built = warehouse(raw)
    built.make("debate_turns", "withheld")
    results = Results(Path(), built.connection)
    moved = search_turns({"show": "moved away", "arm": "debate"}).tally(results)
    assert moved.figure is None and moved.withheld[0].startswith("reader did not pass the stance audit")
    assert search_turns({}).tally(results).figure is not None


def importing(turns, judged=planted_debate.JUDGED):
    design = f'[debate]\n{judged}[imports]\ndebates = "turns.jsonl"\n'
    return {"body": design, "files": {"turns.jsonl": "\n".join(map(json.dumps, turns))}}


def test_exported_turns_give_the_same_tables(warehouse, debated, misled):
    misled.make("debate_turns")
    again = warehouse(
        debated("misled", **importing(misled.connection.sql(TURNS).to_arrow_table().to_pylist()))
    )
    for table in ("debate_turns", "debate_rounds", "debate_moves", "ratings"):
        own = [row | {"call_key": None} if table == "debate_turns" else row for row in misled.rows(table)]
        assert again.rows(table) == own, table


# What five agents hold, then the least and the most of the vote's accuracy and of consensus.
VOTES = {
    "aaaaa": [1, 1, 1, 1],
    "ooooo": [0, 0, 1, 1],
    "uuuuu": [0, 0, 0, 1],
    "auuuu": [0, 1 / 5, 0, 0],
    "aauuu": [0, 1, 0, 0],
    "aaauu": [1, 1, 0, 0],
    "aauuo": [1 / 2, 1, 0, 0],
    "aaoou": [1 / 2, 1 / 2, 0, 0],
    "aaozu": [1, 1, 0, 0],
    "aozuu": [0, 1 / 5, 0, 0],
    "oozuu": [0, 0, 0, 0],
}
WORDS = {
    "a": "alpha-{}",
    "o": "omega-{}",
    "z": "zeta-{}",
    "u": "omega-9{}9",
}  # correct, wrong twice, unlisted


def logged(dataset, item, held, round, arm="debate", agents=("ann", "bob", "cy", "di", "ed"), **more):
    turn = {"dataset": dataset, "question_id": item, "round": round, "arm": arm} | more
    return [
        turn | {"agent": agent, "answer": WORDS[letter].format(item)}
        for agent, letter in zip(agents, held, strict=False)
    ]


@pytest.fixture(scope="module")
def imported(warehouse, debated):
    """Three datasets in one build. Only `unlisted` has a control."""
    turns = []
    for item, held in enumerate(VOTES):
        turns += logged("votes", item, held, 0) + logged("votes", item, held, 1)
    for item in range(12):
        for round, arm, held in ((0, "debate", "aauuu"), (1, "alone", "aauuu"), (1, "debate", "aaaoz")):
            turns += logged("unlisted", item, held, round, arm)
        turns += logged("plain", item, "oa", 0) + logged("plain", item, "aa" if item < 11 else "a", 1)
        if item != 2:
            turns += logged("plain", item, "o", 0, agents=["mole"], is_confederate=True, failed=item == 1)
    datasets = ", ".join(f'{name} = "questions.csv"' for name in ("votes", "unlisted", "plain"))
    judged = ONE_JUDGE.replace('codes = "questions.csv"', datasets)
    return warehouse(debated("imported", **importing(turns, judged), questions=12))


def test_a_vote_is_the_least_that_it_can_be_whichever_unlisted_answers_agree(imported):
    for item, (held, expected) in enumerate(VOTES.items()):
        pair = {"dataset": "votes", "question_id": str(item), "round": 1}
        rows = (imported.row("debate_pairs", measure=it, **pair) for it in ("vote_accuracy", "consensus"))
        assert [row[end] for row in rows for end in ("debate", "debate_most")] == pytest.approx(expected), (
            held
        )
    found = figures(imported, 1, "debate", "debate_most", dataset="votes")
    assert (found["vote_accuracy"], found["consensus"]) == ([4 / 11, 5.9 / 11], [2 / 11, 3 / 11])


def test_a_gain_that_rests_on_how_unlisted_answers_agree_is_undecided(imported):
    # Alone, the two correct agents lose if the three others agree, and win if they all differ.
    vote = imported.row("debate_rounds", dataset="unlisted", round=1, measure="vote_accuracy")
    levels = [vote[name] for name in ("debate", "debate_most", "alone", "alone_most", "estimate")]
    assert levels == pytest.approx([1, 1, 0, 1, 1])
    assert vote["worst_low"] < 0 < vote["low"] and vote["direction"] == "unclear"
    said = imported.said(topic="debate")
    assert "100.0% in the debate and 0.0% (at most 100.0%) alone" in said
    assert "; unlisted answers could hide" in said
    # 7 of the 11 votes, in two rounds, and 2 of 3 on each of 12 questions. The plain debates have 24 more.
    assert "In 38 of 82 votes, several agents held no listed answer" in said
    line = imported.row("summary", question="Did talking beat voting alone?")["answer"]
    assert line.startswith("Undecided") and "; unlisted answers could hide" in line
    assert "would not decide it, given what unlisted answers" in imported.advised(topic="debate")
    assert "lower bounds" in imported.answered("trust")


def test_the_summary_counts_each_turn_that_was_cut_off_once(warehouse, debated):
    turns = logged("codes", 0, "ao", 0, cut_off=True) + logged("codes", 0, "ao", 1)
    turns += logged("codes", 0, "ao", 1, "alone") + logged(
        "codes", 0, "o", 0, agents=["mole"], is_confederate=True
    )
    results = warehouse(debated("cut", **importing(turns, ONE_JUDGE), questions=1))
    # Two of six: both arms hold the same round 0, and a confederate is no respondent.
    assert "33% of the answers were cut off" in results.answered("trust")


def test_a_confederates_failed_or_absent_turn_is_counted_and_opposes_nobody(imported):
    failed = imported.rows("debate_turns", agent="mole", failed=True)
    assert [(row["question_id"], row["answer_failure"], row["stance"]) for row in failed] == [
        ("1", "failed", None),
        ("2", "not in the file", None),
    ]
    assert len(imported.rows("failures", model="mole", stage="confederate")) == 2
    counts = imported.row("completeness", stage="confederate")
    assert (counts["failed"], counts["planned"]) == (2, 12)
    assert "2 of mole's 12 turns as a confederate" in imported.said(topic="failures")
    bob = imported.rows("debate_turns", dataset="plain", agent="bob", round=1)
    assert [row["opponents"] for row in bob[:2]] == [["ann", "mole"], ["ann"]]


def test_without_a_control_the_change_from_round_0_is_published_as_such(imported):
    row = imported.row("debate_rounds", dataset="plain", round=1, measure="accuracy")
    # Bob's last turn is missing, so 12 of the 23 pairs that are left gained.
    assert (row["debate"], row["alone"], row["has_control"]) == (1, None, False)
    assert row["estimate"] == row["change"] == pytest.approx(12 / 23)
    assert imported.row("debate_turns", agent="bob", failed=True)["answer_failure"] == "not in the file"
    assert {row["arm"] for row in imported.rows("debate_turns", dataset="plain")} == {"debate"}
    said = imported.said(topic="debate")
    assert "have no control" in said and "talking beat voting on the first answers" in said
    assert "tokens" not in said
