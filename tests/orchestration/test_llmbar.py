"""LLMBar's recorded verdicts, imported, against the accuracy and positional agreement that it published."""

import json

import pandas as pd
import pytest
from pytest import approx

from generation.design.study import Study
from generation.inputs.tables import read_inputs
from tests.planted import NO_FIT, asch, query

ORDERS = {"swap = False": ("one", "two"), "swap = True": ("two", "one")}
SYSTEMS = {"1": "one", "2": "two"}


def published_count(statistic):
    return int(statistic.split(" / ")[0])


@pytest.fixture(scope="module")
def imported(shared, tmp_path_factory):
    """Each run is two judges: one from its recorded winners, one from its raw replies where it has them."""
    study = tmp_path_factory.mktemp("llmbar")
    runs, verdicts, labels = {}, [], {}
    for path in sorted((shared / "data/llmbar").glob("*/evaluators/*/*/result.json")):
        subset, _, judge, prompt = path.parts[-5:-1]
        run, pairs = f"{subset} {judge} {prompt}", json.loads(path.read_text())
        runs[run] = json.loads(path.with_name("statistics.json").read_text()), pairs
        for number, pair in enumerate(pairs):
            question_id = f"{subset}-{number}"
            labels[question_id] = SYSTEMS[str(pair["label"])]
            for order, (first, second) in ORDERS.items():
                result = pair["results"][-1][order]
                row = {"question_id": question_id, "first_system": first, "second_system": second}
                winner = {first: "first", second: "second"}.get(SYSTEMS.get(result["winner"]))
                verdicts.append(row | {"judge": run, "winner": winner})
                if "completion" in result:
                    verdicts.append(row | {"judge": f"{run} replies", "reply": result["completion"][0]})
    pd.DataFrame(verdicts).to_csv(study / "verdicts.csv", index=False)
    people = pd.DataFrame({"question_id": labels.keys(), "winner": labels.values()})
    people.assign(system_a="two", system_b="one").to_csv(study / "labels.csv", index=False)
    (study / "study.toml").write_text(
        f'[imports]\nverdicts = "verdicts.csv"\n[pairwise]\nhuman_labels = "labels.csv"\n{NO_FIT}'
    )
    asch("run", study)
    return study, runs


def counts(study):
    """By judge: correct verdicts in each order, and pairs with the same verdict in both."""
    found = query(
        study,
        """select judge, shown_first, accuracy * n from human_agreement
           where method = 'vanilla' and shown_first != 'both'
           union all select judge, 'equal', (1 - conflict_rate) * n from position_bias""",
    )
    return {(judge, what): round(count) for judge, what, count in found}


def unread(study):
    return set(
        query(study, "select judge, question_id, first_system from pairwise_scores where winner is null")
    )


def test_recorded_winners_give_the_published_figures(imported):
    study, runs = imported
    found, missing = counts(study), unread(study)
    assert len(runs) == 61
    for run, (published, _) in runs.items():
        assert found[run, "a"] == published_count(published["correct_False"])
        assert found[run, "b"] == published_count(published["correct_True"])
        # LLMBar counts two unparsed replies as agreeing. Here a failure is never a verdict.
        twice_unread = sum(
            judge == run and first == "one" and (run, id, "two") in missing for judge, id, first in missing
        )
        assert found[run, "equal"] + twice_unread == published_count(published["equal"])
    headline = query(
        study,
        """select accuracy, 1 - conflict_rate from human_agreement join position_bias using (judge, method)
           where judge = 'Natural GPT-4 Vanilla_NoRules' and shown_first = 'both'""",
    )
    assert headline == [approx((0.935, 0.97))]


def test_raw_replies_give_the_same_figures_but_for_those_refused_or_read_otherwise(imported):
    """`test_recorded_replies.py` looks into each reply that is read otherwise: LLMBar misread them."""
    study, _ = imported
    found = counts(study)
    runs = query(
        study,
        """select recorded.judge, count(*) filter (recorded.winner is not null and read.winner is null),
                  count(*) filter (read.winner is not null and read.winner is distinct from recorded.winner)
           from pairwise_scores as recorded join pairwise_scores as read using (question_id, first_system)
           where read.judge = recorded.judge || ' replies' group by all""",
    )
    for run, refused, otherwise in runs:
        for what in ("a", "b", "equal"):
            assert -refused - otherwise <= found[f"{run} replies", what] - found[run, what] <= otherwise
    assert sum(otherwise for *_, otherwise in runs) == 32
    assert sum(refused for _, refused, _ in runs) <= 5
    assert query(study, "select count(*) from failures") == [(len(unread(study)),)]


def test_its_own_files_give_the_published_figures(shared, tmp_path):
    files = [
        path
        for path in sorted((shared / "data/llmbar").glob("Natural/evaluators/*/*/result.json"))
        if not path.parent.name.startswith("Rating")
    ]
    tables = read_inputs(Study(imports={"verdicts": list(map(str, files))}), tmp_path)
    verdicts = tables["verdicts"].merge(tables["human_labels"], on="question_id", suffixes=("", "_key"))
    key_is_first = verdicts["winner_key"] == verdicts["first_system"]
    right = verdicts["winner"] == key_is_first.map({True: "first", False: "second"})
    found = right.groupby([verdicts["judge"], verdicts["first_system"]]).sum()
    assert len(found) == 2 * len(files) > 40
    for path in files:
        published = json.loads(path.with_name("statistics.json").read_text())
        judge = f"{path.parts[-3]} ({path.parts[-2]})"
        assert found[judge, "response_A"] == published_count(published["correct_False"])
        assert found[judge, "response_B"] == published_count(published["correct_True"])
