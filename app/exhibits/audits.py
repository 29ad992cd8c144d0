"""Whether the judges see planted damage, and the stance model reads known stances."""

from app.exhibits import links
from app.exhibits.charts import Forest, label
from app.exhibits.exhibit import Exhibit, also, main

NEEDS_TRIALS = "This needs the study's own `judges`, and `audit_questions` above 0."

DETECTION = Exhibit(
    title="Planted damage caught",
    caption="Right answers were damaged in ways that keep their verdict, and changed harmlessly in ways that "
    "look alike. A judge sees damage if it marks down more of the first. The expected rating catches by any "
    "fall; the digit, on which hidden damage rests, by a fall of {fall:g} or more.",
    table="damage_detection",
    keys=("judge", "score"),
    values=[
        "beats_chance",
        main("detected_share"),
        *map(also, ("false_alarm_share", "excess_share")),
        "status, trials, failed",
    ],
    chart=Forest(
        label("judge", "score"),
        "share marked down",
        {"detected_share": "damage", "false_alarm_share": "harmless"},
    ),
    opens=links.damage_trials,
    needs=NEEDS_TRIALS,
)
BY_CHANGE = Exhibit(
    title="Planted damage, by kind",
    caption="The share of answers whose expected rating fell after each change. For a harmless change it is "
    "the share of false alarms.",
    table="damage_audit",
    keys=("judge", "harmful", "change"),
    values=[main("detected_share"), "control, beats_chance", also("digit_detected_share"), "status"],
    per=("judge",),
    chart=Forest(
        label("change"),
        "share marked down",
        {"detected_share": ""},
        series=lambda row: "damage" if row["harmful"] else "harmless",
    ),
    opens=links.damage_trials,
    needs=NEEDS_TRIALS,
)
MISSED = Exhibit(
    title="Damage that was missed",
    caption="Up to 50 damaged answers whose expected rating did not fall below the original's.",
    table="audit_trials",
    keys=("model", "dataset", "question_id", "kind"),
    values=["expected_rating, expected_change, answer"],
    condition="kind in (select change from damage_audit where harmful) and expected_change >= 0",
    ranking="order by expected_change desc, model, dataset, question_id, kind limit 50",
    needs="No judge missed any planted damage.",
)
STANCES = Exhibit(
    title="Stance audit",
    caption="How often the stance model reads an answer of known stance rightly. Below {stance_accuracy:g}, "
    "flips, adoption and hidden damage are withheld. A false flip is two wordings of one answer that it "
    "reads differently: compare it with the flip rates.",
    table="stance_audit",
    keys=("model",),
    values=[
        "passed",
        main("accuracy"),
        *map(also, ("correct_accuracy", "wrong_accuracy", "rejecting_accuracy", "false_flip_rate")),
        "reason, trials, failed",
    ],
    chart=Forest(
        label("model"),
        "answers read rightly",
        {
            "accuracy": "all",
            "correct_accuracy": "correct",
            "wrong_accuracy": "wrong",
            "rejecting_accuracy": "rejects the other side",
        },
        rule="stance_accuracy",
    ),
    opens=links.stance_trials,
    needs=NEEDS_TRIALS,
)
MISREAD = Exhibit(
    title="Misread stances",
    caption="Up to 50 answers that were read wrongly. The side is what the answer asserts.",
    table="audit_trials",
    keys=("dataset", "question_id", "side", "kind"),
    values=["stance, answer, matched_answer"],
    condition="not is_right",
    ranking="order by dataset, question_id, side, kind limit 50",
    needs="The stance model misread no answer of its audit.",
)
