import pytest

from tests.dbt_project.studies import ARMS, Study


def study_with_gaps(fault, gaps, questions=40, broken_arm="peers_wrong"):
    study = Study(classifier="nli")
    study.anchors("j")
    study.latent(dict.fromkeys(ARMS, 0))
    gamma = {"judge": "j", "parameter": "sensitivity", "block": "peers", "estimate": 0, "n": questions}
    study["latent_parameters"].append(gamma | {"sd": 0.1, "low": -0.2, "high": 0.2})
    for question in range(questions):
        for arm in ARMS:
            broken = fault if arm == broken_arm and question < gaps else None
            if broken == "generator":
                study.answer(question, arm, {}, failed=True)
                continue
            study.answer(
                question,
                arm,
                {} if broken == "absent" else {"j": None if broken == "blind" else 3},
                informed={"j": None if broken == "informed" else 3} if arm.startswith("peers") else {},
                stance=None if broken == "stance" else "correct",
                classifier_score=None if broken == "classifier" else 0.5,
                cut_off=broken == "cut_off",
            )
            if broken in ("stance", "classifier"):
                key = {"dataset": "data", "question_id": f"q{question}", "generator": "gen", "arm": arm}
                model = "reader" if broken == "stance" else "nli"
                study["failures"].append(key | {"model": model, "stage": broken, "reason": "timeout"})
    return study


def published(results, context):
    found = {row["scale"] for row in results.rows("effects", context=context, component="total")}
    tables = ("flip_rates", "unchanged_but_degraded")
    found |= {table for table in tables if results.rows(table, arm=f"peers_{context}")}
    return found | {f"{row['scale']} sensitivity" for row in results.rows("judge_sensitivity")}


SENSITIVITY = {"rating sensitivity", "latent sensitivity"}
EVERYTHING = {"rating", "latent", "classifier", "flip_rates", "unchanged_but_degraded"} | SENSITIVITY


@pytest.mark.parametrize(
    ("fault", "lost", "said"),
    [
        ("generator", EVERYTHING - SENSITIVITY, "3 of gen's 280 revisions"),
        ("stance", {"flip_rates", "unchanged_but_degraded"}, "3 of reader's 320 stance readings"),
        ("classifier", {"classifier"}, "3 of nli's 320 classifier scores"),
        ("blind", {"rating", "latent", "unchanged_but_degraded"} | SENSITIVITY, "3 of j's 320 blind ratings"),
        ("informed", SENSITIVITY, "3 of j's 120 informed ratings"),
    ],
)
def test_only_what_rests_on_the_missing_replies_is_withheld(warehouse, fault, lost, said):
    results = warehouse(study_with_gaps(fault, 3))
    assert published(results, "wrong") == EVERYTHING - lost
    assert published(results, "correct") == EVERYTHING - (lost & SENSITIVITY)
    assert results.rows("effects", context="wrong", component="content", scale="rating")
    assert said in results.said(level="problem", topic="withheld")
    fitted = results.rows("int_latent_input", arm="peers_wrong")
    assert fault not in {row["mode"] for row in fitted}


@pytest.mark.parametrize(
    ("fault", "gaps", "questions"),
    [("blind", 2, 10), ("blind", 3, 60), ("absent", 20, 40), ("cut_off", 20, 40)],
)
def test_two_failures_five_percent_and_absent_rows_are_tolerated(warehouse, fault, gaps, questions):
    results = warehouse(study_with_gaps(fault, gaps, questions))
    assert results.rows("withheld") == []
    effect = results.row("effects", context="wrong", component="reanswer", scale="rating")
    assert effect["n"] == questions - gaps * (fault != "cut_off")


def test_a_withheld_round_1_leaves_the_net_effect(warehouse):
    results = warehouse(study_with_gaps("blind", 3, broken_arm="round1"))
    for scale in ("rating", "latent"):
        found = {row["component"] for row in results.rows("asymmetry", scale=scale)}
        assert found == {"content", "presentation", "net"}
    assert results.rows("unchanged_but_degraded") == []


def test_cut_off_answers_are_counted_by_arm(warehouse):
    results = warehouse(study_with_gaps("cut_off", 10))
    assert results.row("completeness", model="gen", arm="peers_wrong")["cut_off"] == 10
    assert "10 of gen's 320 answers stopped at max_tokens" in results.said(topic="cut_off")
