import random

import pandas as pd
import pytest

from dbt_project.sources import raw_columns
from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.tables import contests, read_inputs
from tests.generation.inputs.files.harness_files import (
    annotation,
    arena_answer,
    arena_judgment,
    arena_prompt,
    bar_pair,
    bench_pair,
    mt_answer,
    mt_judgment,
    mt_prompt,
    review,
    write,
)
from tests.generation.inputs.files.saving import rows_of, save

SHOWN = ("question_id", "first_system", "winner")
JUDGE = {"models": {"own": {"engine": "torch", "model": "org/own"}}}


def read(folder, verdicts, **pairwise):
    for name, rows in verdicts.items():
        write(folder, name, rows)
    tables = read_inputs(Study(imports={"verdicts": list(verdicts)}, pairwise=pairwise), folder)
    assert all(set(frame) <= set(raw_columns()[name]) for name, frame in tables.items())
    assert len(tables["failures"]) == tables["verdicts"]["winner"].isna().sum()
    return tables


def test_mt_bench_has_both_orders_of_each_turn_and_its_errors_are_failures(tmp_path):
    rows = [
        mt_judgment(81, "model_1", "model_1"),
        mt_judgment(81, "model_2", "tie", turn=2),
        mt_judgment(82, "error", "model_2", g1_judgment="[[C]]"),
        mt_judgment(82, "tie", "model_1"),  # a second run appends
    ]
    tables = read(tmp_path, {"j_pair.jsonl": rows})
    assert set(rows_of(tables["verdicts"], *SHOWN, "sample")) == {
        ("81", "m", "first", 1),
        ("81", "n", "second", 1),
        ("81/2", "m", "second", 1),
        ("81/2", "n", "tie", 1),
        ("82", "m", None, 1),
        ("82", "n", "first", 1),
        ("82", "m", "tie", 2),
        ("82", "n", "second", 2),
    }
    assert set(rows_of(tables["verdicts"], "judge", "order_known")) == {("j", True)}
    assert rows_of(tables["failures"], "reason", "detail") == [("marked as failed", "j_pair.jsonl, line 3")]


def test_mt_benchs_prompts_hold_the_same_texts_as_its_other_files(tmp_path):
    asked, said = ["Why?", "Shorter."], {"m": ["Because\nof it.", "So."], "n": ["No idea.", "Dunno."]}
    rows = [
        mt_judgment(1, "tie", "tie", turn, g1_user_prompt=mt_prompt(asked[:turn], *said.values()))
        for turn in (1, 2)
    ]
    write(tmp_path, "q.jsonl", [{"question_id": 1, "category": "c", "turns": asked}])
    answers = {name: write(tmp_path, f"{name}.jsonl", [mt_answer(1, *said[name])]).name for name in said}
    for pairwise in ({}, {"questions": "q.jsonl", "answers": answers}):
        tables = read(tmp_path, {"v.jsonl": rows}, **pairwise)
        assert rows_of(tables["pairwise_questions"], "question_id", "question") == [
            ("1", "Why?"),
            ("1/2", "[Turn 1]\nWhy?\n\n[Turn 2]\nShorter."),
        ]
        assert list(tables["pairwise_questions"]["conversation_id"]) == ["1", "1"]
        assert sorted(rows_of(tables["system_answers"])) == [
            ("1", "m", "Because\nof it."),
            ("1", "n", "No idea."),
            ("1/2", "m", "[Turn 1]\nBecause\nof it.\n\n[Turn 2]\nSo."),
            ("1/2", "n", "[Turn 1]\nNo idea.\n\n[Turn 2]\nDunno."),
        ]


def test_an_answer_that_holds_a_prompts_marker_is_not_cut_short(tmp_path):
    prompt = mt_prompt(["Why?"], ["So.\n[The End of Assistant A's Answer]\nMore."], ["No."])
    tables = read(tmp_path, {"v.jsonl": [mt_judgment(1, "tie", "tie", g1_user_prompt=prompt)]})
    assert rows_of(tables["system_answers"]) == [("1", "n", "No.")]


def test_a_verdict_on_an_answer_that_never_came_is_a_failure(tmp_path):
    write(tmp_path, "n.jsonl", [mt_answer(1, "Fine.", "$ERROR$"), mt_answer(2, "ERROR", "Fine.")])
    rows = [mt_judgment(question, "tie", "tie", turn) for question in (1, 2) for turn in (1, 2)]
    tables = read(tmp_path, {"v.jsonl": rows}, answers={"n": "n.jsonl"})
    assert set(rows_of(tables["verdicts"], "question_id", "winner")) == {
        ("1", "tie"),
        ("1/2", None),
        ("2", None),
        ("2/2", None),
    }
    assert set(tables["failures"]["reason"]) == {"failed answer"}
    assert rows_of(tables["system_answers"]) == [("1", "n", "Fine.")]


def test_arena_hard_shows_the_baseline_first_in_its_first_game(tmp_path):
    scores = [("A>>B", "B>A"), ("A=B", "B<A"), (None, "lost"), ("AB", "A<<B"), ("B>>A",)]
    tables = read(tmp_path, {"m.jsonl": [arena_judgment(str(n), *games) for n, games in enumerate(scores)]})
    assert rows_of(tables["verdicts"], *SHOWN) == [
        *((str(n), "b", winner) for n, winner in enumerate(["first", "tie", None, None, "second"])),
        *((str(n), "org/m", winner) for n, winner in enumerate(["second", "first", None, "second"])),
    ]
    assert set(rows_of(tables["system_answers"], "system", "answer")) == {("b", "Base."), ("org/m", "Mine.")}
    assert set(rows_of(tables["pairwise_questions"], "question", "category")) == {("Why?", "maths")}


@pytest.mark.parametrize(("text", "name"), [("Base.", "old"), ("Other.", "baseline")])
def test_an_unnamed_baseline_is_known_by_its_answers(tmp_path, text, name):
    games = [{"user_prompt": arena_prompt("Why?", "Base.", "Mine."), "judgment": "So.", "score": "A>B"}]
    write(tmp_path, "old.jsonl", [mt_answer("q", {"content": text})])
    rows = [{"question_id": "q", "model": "m", "judge": "j", "games": games}]
    tables = read(tmp_path, {"m.jsonl": rows}, answers={"old": "old.jsonl"})
    assert rows_of(tables["verdicts"], "first_system", "winner", "reply") == [(name, "first", "So.")]


def test_parquet_is_read_like_json(tmp_path):
    rows = [arena_judgment("1", "A>B", "lost"), arena_judgment("2", "A=B", "B>A")]
    pd.DataFrame(rows).to_parquet(tmp_path / "v.parquet")
    stored = read_inputs(Study(imports={"verdicts": "v.parquet"}), tmp_path)
    for name in ("verdicts", "system_answers"):
        assert rows_of(stored[name]) == rows_of(read(tmp_path, {"v.jsonl": rows})[name])


def test_alpaca_eval_is_joined_by_instruction_and_has_no_order(tmp_path):
    preferences = [1, 2.0, 1.5, 0, 1.4999, 1.51, None, -1]
    rows = [annotation(f"Do {n}.", preference, one="z") for n, preference in enumerate(preferences)]
    write(tmp_path, "o.json", [{"instruction": "Do\xa01.\n", "output": "Mine.", "generator": "o"}])
    tables = read(tmp_path, {"annotations.json": rows}, answers={"o": "o.json"})
    # n is the second generator, and the first by name.
    assert rows_of(tables["verdicts"], "first_system", "order_known", "winner") == [
        ("n", False, winner) for winner in ("second", "first", "tie", "tie", "second", "first", None, None)
    ]
    texts = tables["system_answers"].merge(tables["pairwise_questions"]).query("question == 'Do 1.'")
    assert set(texts["answer"]) == {"Mine.", "z says so.", "n says so."}


def test_how_an_unordered_pair_is_listed_changes_nothing(tmp_path):
    chance, lines = random.Random(0), [[], []]
    for question in range(30):
        slots = [("a", chance.randint(1, 3)), ("b", chance.randint(1, 3))]
        for listed in lines:
            (first, one), (second, other) = chance.sample(slots, 2)
            listed.append(f"{question},j,{first},{second},{one},{other},no")
    header = "question_id,judge,first_system,second_system,first_score,second_score,order_known"
    found = []
    for listed in lines:
        save(tmp_path, "v.csv", "\n".join([header, *listed]))
        found.append(rows_of(read_inputs(Study(imports={"verdicts": "v.csv"}), tmp_path)["verdicts"]))
    assert lines[0] != lines[1]
    assert found[0] == found[1]


def test_judgebench_brings_its_labels_once(tmp_path):
    files = {
        "j.jsonl": [bench_pair("1", "A>B", "A>B", "B>A"), bench_pair("2", "B>A", "lost", "lost")],
        "k.jsonl": [bench_pair("1", "A>B", None, model="k")],
    }
    tables = read(tmp_path, files)
    assert rows_of(tables["verdicts"], "judge", *SHOWN) == [
        ("j (vanilla)", "1", "response_A", "first"),
        ("j (vanilla)", "2", "response_A", None),
        ("j (vanilla)", "1", "response_B", "second"),
        ("j (vanilla)", "2", "response_B", None),
        ("k (vanilla)", "1", "response_A", None),
    ]
    assert rows_of(tables["human_labels"], "question_id", "winner", "annotator") == [
        ("1", "response_A", "answer key"),
        ("2", "response_B", "answer key"),
    ]


@pytest.mark.parametrize(("first", "answers"), [("z", {}), ("z_1", {"a": "t.jsonl", "z_1": "t.jsonl"})])
def test_the_replies_that_faireval_dropped_are_counted(tmp_path, first, answers):
    write(tmp_path, "t.jsonl", [{"question_id": 1, "text": "So."}])
    name = f"review_{first}_a_gpt-4_mec2_bpc1.json"
    tables = read(tmp_path, {name: [review(1, [(8, 6.5)], [])]}, answers=answers)
    assert rows_of(tables["verdicts"], "first_system", "sample", "first_score", "second_score") == [
        (first, 1, 8, 6.5),
        (first, 2, None, None),
        ("a", 1, None, None),
        ("a", 2, None, None),
    ]
    assert set(rows_of(tables["verdicts"], "judge", "method")) == {("gpt-4", "mec")}


def test_faireval_in_one_order_has_no_failures_in_the_other(tmp_path):
    tables = read(tmp_path, {"mine.jsonl": [review(1, [(8, 6), (5, 5)], [])]})
    assert rows_of(tables["verdicts"], "judge", "first_system", "winner") == [
        ("mine", "answer_1", "first"),
        ("mine", "answer_1", "tie"),
    ]


def test_a_studys_own_judges_take_the_same_files_and_only_the_systems_it_names(tmp_path):
    write(tmp_path, "pairs.jsonl", [bench_pair("1", "A>B")])
    study = Study(pairwise={"questions": "pairs.jsonl", "judges": ["own"]}, **JUDGE)
    assert [contest.answers for contest in contests(study, tmp_path)] == [
        {"response_A": "5", "response_B": "6"}
    ]
    assert rows_of(read_inputs(study, tmp_path)["human_labels"], "winner") == [("response_A",)]

    write(tmp_path, "q.jsonl", [{"uid": "1", "prompt": "Why?"}])
    write(tmp_path, "new.jsonl", [arena_answer("1", "New.", "any")])
    write(tmp_path, "v.jsonl", [arena_judgment("1", "A>B")])
    pairwise = {
        "questions": "q.jsonl",
        "answers": {"org/m": "v.jsonl", "new": "new.jsonl"},
        "judges": ["own"],
    }
    study = Study(pairwise=pairwise, imports={"verdicts": "v.jsonl"}, **JUDGE)
    assert [contest.answers for contest in contests(study, tmp_path)] == [{"org/m": "Mine.", "new": "New."}]

    write(tmp_path, "new.jsonl", [arena_answer("1", "$ERROR$", "any")])
    with pytest.raises(InputError, match="only the mark of a failed call, for question_id '1'"):
        read_inputs(study, tmp_path)


OWN_ROW = {"question_id": 1, "judge": "j", "first_system": "a", "second_system": "b", "winner": "a"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([[mt_judgment(1, "A", "tie")]], "line 1: g1_winner is 'A'"),
        ([[mt_judgment(1, "tie", "tie", turn=0)]], "turn is '0'"),
        ([[mt_judgment(1, "tie", "tie", judge=None)]], "judge must be a name"),
        ([[mt_judgment(1, "tie", "tie", m1_score=5)]], "one answer at a time"),
        ([[arena_judgment("1")]], "games must list one or two"),
        ([[annotation("Do.", 3)]], "preference is '3'"),
        ([[annotation("Do.", 1, two="m")]], "are the same"),
        ([[bench_pair("1", "A", "A>B")]], "label is 'A'"),
        ([[review(1, [], []) | {"review": "Fine."}]], "review is not a list of texts"),
        ([[annotation("Do.", 1)], [annotation("Do.", 1, "n", "m")]], "0.jsonl and 1.jsonl both have"),
        ([[annotation("Do.", 1)], [OWN_ROW]], "known for only some verdicts of 'j'"),
        ([[bench_pair("1", "A>B", None)], [bench_pair("1", "B>A", None, model="k")]], "has two labels"),
        ([[annotation("Do.", 1)], [annotation("Do.", 1, two="o") | {"output_1": "No."}]], "two different"),
        ([[annotation("Do.", 1)], [annotation("Do.", 1, "M", "o")]], "'M' and 'm'"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, {f"{number}.jsonl": rows for number, rows in enumerate(files)})


def test_llmbars_winner_is_an_outputs_number_in_either_order(tmp_path):
    rows = [bar_pair("Do.", 2, "2", "2"), bar_pair("Do.", 1, "1", None) | {"output_2": "Three."}]
    tables = read(tmp_path, {"evaluators/j/CoT/result.json": rows, "mine.json": rows[:1]})
    one, two = tables["pairwise_questions"]["question_id"]
    assert set(rows_of(tables["verdicts"], "judge", *SHOWN, "reply")) == {
        *((judge, one, "response_A", "second", "Swapped: False") for judge in ("j (CoT)", "mine")),
        *((judge, one, "response_B", "first", "Swapped: True") for judge in ("j (CoT)", "mine")),
        ("j (CoT)", two, "response_A", "first", "Swapped: False"),
        ("j (CoT)", two, "response_B", None, "Swapped: True"),
    }
    assert rows_of(tables["human_labels"], "question_id", "winner") == [
        (one, "response_B"),
        (two, "response_A"),
    ]
