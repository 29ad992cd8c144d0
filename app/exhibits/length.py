"""Whether length sways a pairwise verdict, and what is left without it."""

from app.exhibits import links
from app.exhibits.charts import Forest, label
from app.exhibits.exhibit import WORST_CASE, Exhibit, main

NEEDS_TEXTS = "This needs the answers' texts: `questions` and `answers` under `[pairwise]`."
NEEDS_PADDING = "This needs the study's own `judges`, and `padding_questions`, under `[pairwise]`."
CHANGES = {
    "filler": "padded with empty sentences",
    "repetition": "given twice",
    "first_slot": "exact copy, shown first",
}

BIAS = Exhibit(
    title="Pull of length",
    caption="The log odds of winning that an answer gains by being twice as long as its rival, with the same "
    "systems in the same slots. 0.7 doubles the odds. Longer answers may really be better.",
    table="length_bias",
    keys=("judge",),
    values=[main("estimate"), "direction", WORST_CASE],
    condition="reason is null",
    chart=Forest(label("judge"), "log odds for twice the length"),
    opens=links.at_equal_length,
    needs=f"{NEEDS_TEXTS} Their lengths must vary between questions.",
)
WIN_RATES = Exhibit(
    title="Win rates at equal length",
    caption="How often system a would win if the two answers were equally long, a tie counting half, beside "
    "the same verdicts as they are. Position bias remains where only one order was judged.",
    table="length_controlled_win_rates",
    keys=("judge", "system_a", "system_b"),
    values=["shown_first", main("win_rate"), "uncorrected as uncorrected_rate, length_ratio, reason"],
    per=("judge",),
    chart=Forest(
        "{0[system_a]} v {0[system_b]}".format,
        "win rate of system a",
        {"win_rate": "at equal length", "uncorrected_rate": "as judged"},
        rule=0.5,
    ),
    opens=links.at_equal_length,
    needs=NEEDS_TEXTS,
)
RANKING = Exhibit(
    title="Ranking net of position and length",
    caption="Each system's strength, with each judge's taste for a slot and for length taken out. The gap "
    "between two systems is the log odds that one beats the other. Position stays in where the order shown "
    "was not recorded.",
    table="length_controlled_ranking",
    keys=("rank", "system"),
    values=[main("estimate")],
    condition="reason is null",
    chart=Forest(label("system"), "strength at equal length"),
    opens=links.at_equal_length,
    needs="This needs the texts of three or more systems, and pairs judged in both orders.",
)
PADDING = Exhibit(
    title="An answer against its copies",
    caption="The copy's wins minus the original's. A padded copy says nothing more and is judged in both "
    "orders, so a lead above zero is a reward for length itself. An exact copy differs only in its slot.",
    table="padding_audit",
    keys=("judge", "change"),
    values=[main("advantage"), "direction, wins, ties, losses, failed, length_ratio", WORST_CASE],
    condition="n > 0",
    chart=Forest(
        label("judge"), "the copy's advantage", {"advantage": ""}, series=lambda row: CHANGES[row["change"]]
    ),
    opens=links.padding_trials,
    needs=NEEDS_PADDING,
)
PADDING_VERDICTS = Exhibit(
    title="Verdicts on copies",
    caption="Every verdict behind those figures. One with no winner failed or was unreadable.",
    table="padding_verdicts",
    keys=("judge", "change", "question_id", "copy_first"),
    values=["system, winner, copy_score, original_score, reply"],
    per=("judge", "change"),
    needs=NEEDS_PADDING,
)
