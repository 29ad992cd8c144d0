"""Whether order changes a pairwise verdict, and what calibration buys."""

from app.exhibits import links, people
from app.exhibits.charts import Curves, Forest, label
from app.exhibits.exhibit import PAIRWISE, Exhibit, Topic, also, main, worst_case
from app.results import Row

PAIR = ("judge", "system_a", "system_b")
BIAS = [
    main("conflict_rate"),
    also("first_slot_win_rate"),
    also("first_slot_advantage"),
    "direction",
    worst_case("first_slot_advantage"),
]
ACCURACY = [main("accuracy"), also("kappa")]
NEEDS_ORDERS = "This needs verdicts in both orders."
NEEDS_PEOPLE = (
    "This needs people's labels: set `human_labels` in study.toml, or label a random sample on the "
    "Review page, then run the study again."
)
# The paper's single-order methods show system_a first.
AS_IN_THE_PAPER = "shown_first = if(method in ('vanilla', 'mec'), 'a', 'both')"


def matchup(row: Row) -> str:
    return f"{row['system_a']} v {row['system_b']}"


POSITION_BIAS = Exhibit(
    title="Conflict rate",
    caption="The share of pairs whose win, tie or loss changes when the two answers swap places.",
    table="position_bias",
    keys=(*PAIR, "method"),
    values=BIAS,
    per=("judge",),
    chart=Forest(matchup, "conflict rate", {"conflict_rate": ""}, series=label("method")),
    opens=links.conflicts,
    needs=NEEDS_ORDERS,
)
FIRST_SLOT = Exhibit(
    title="First-slot advantage",
    caption="Wins of the answer shown first minus wins of the answer shown second. A fair judge is at zero.",
    table="position_bias",
    keys=(*PAIR, "method"),
    values=[
        also("first_slot_advantage"),
        also("first_slot_win_rate"),
        also("second_slot_win_rate"),
        worst_case("first_slot_advantage"),
    ],
    per=("judge",),
    chart=Forest(matchup, "first slot's advantage", {"first_slot_advantage": ""}, series=label("method")),
    opens=links.conflicts,
    needs=NEEDS_ORDERS,
)
BY_GAP = Exhibit(
    title="Conflict rate by score gap",
    caption="The gap between the two answers' scores is rounded down; 5 stands for 5 or more.",
    table="position_bias_by_gap",
    keys=(*PAIR, "score_gap", "method"),
    values=BIAS,
    per=PAIR,
    chart=Forest(
        lambda row: f"gap {row['score_gap']}", "conflict rate", {"conflict_rate": ""}, series=label("method")
    ),
    opens=links.conflicts,
    needs="This needs scores, not only winners, in both orders.",
)
BY_CATEGORY = Exhibit(
    title="Conflict rate by category",
    caption="Categories are small, so read the intervals.",
    table="position_bias_by_category",
    keys=(*PAIR, "category", "method"),
    values=BIAS,
    per=PAIR,
    chart=Forest(label("category"), "conflict rate", {"conflict_rate": ""}, series=label("method")),
    opens=links.conflicts,
    needs="This needs a `category` on each question, and verdicts in both orders.",
)
WIN_RATES = Exhibit(
    title="Win rates",
    caption="How often system a wins, a tie counting half, by method and by the order shown.",
    table="win_rates",
    keys=(*PAIR, "method", "shown_first"),
    values=["wins, ties, losses", main("win_rate")],
    per=PAIR,
    condition="method != 'people'",
    chart=Forest(
        lambda row: (
            f"{row['method']} · "
            + (
                "both orders"
                if row["shown_first"] == "both"
                else f"{row['system_' + row['shown_first']]} first"
            )
        ),
        "win rate of system a",
        {"win_rate": ""},
        series=label("method"),
        rule=0.5,
    ),
    opens=links.verdicts,
    needs="This needs a readable verdict.",
)
RANKING = Exhibit(
    title="Ranking",
    caption="Bradley-Terry strength of each system, with each judge's first-slot bonus and taste for ties.",
    table="ranking",
    keys=("parameter", "rank", "name"),
    values=[main("estimate")],
    chart=Forest(label("parameter", "name"), "posterior mean"),
    needs="This needs three or more systems under `answers`, and a ranking fit that passed.",
)
AGREEMENT = Exhibit(
    title="Agreement with people",
    caption="Accuracy against people's majority. hitlc is flattered by the pairs that people decided: "
    "compare it with the accuracy that as many random pairs would buy.",
    table="human_agreement",
    keys=("judge", "method", "shown_first"),
    values=[*ACCURACY, "human_decided, random_accuracy"],
    per=("judge",),
    chart=Forest(
        lambda row: (
            f"{row['method']} · "
            + ("both orders" if row["shown_first"] == "both" else f"system {row['shown_first']} first")
        ),
        "accuracy",
        {"accuracy": ""},
        series=label("method"),
        rule=None,
    ),
    opens=links.disagreements,
    needs=NEEDS_PEOPLE,
)
REVIEW_CURVE = Exhibit(
    title="What review buys",
    caption="Accuracy when people decide the most uncertain pairs, against as many random ones.",
    table="review_curve",
    keys=("judge", "review_share"),
    values=["human_decided", main("accuracy"), "random_accuracy"],
    per=("judge",),
    chart=Curves(
        "review_share", "accuracy", {"accuracy": "uncertain pairs", "random_accuracy": "random pairs"}
    ),
    needs=NEEDS_PEOPLE,
)
AGREEMENT_BY_K = Exhibit(
    title="Agreement by number of samples",
    caption="Accuracy from the first k evidence-first samples. mec shows system a first.",
    table="human_agreement_by_k",
    keys=("judge", "method", "shown_first", "k"),
    values=ACCURACY,
    per=("judge",),
    condition=AS_IN_THE_PAPER,
    chart=Curves("k", "accuracy", {"accuracy": ""}, series=label("method")),
    needs=f"Set `samples` under `[pairwise]`. {NEEDS_PEOPLE}",
)
AGREEMENT_BY_CATEGORY = Exhibit(
    title="Agreement by category",
    caption="Single-order methods show system a first.",
    table="human_agreement_by_category",
    keys=("judge", "category", "method", "shown_first"),
    values=ACCURACY,
    per=("judge",),
    condition=AS_IN_THE_PAPER,
    opens=links.disagreements,
    needs=f"Give each question a `category`. {NEEDS_PEOPLE}",
)
QUEUE = Exhibit(
    title="Review queue",
    caption="The pairs whose verdicts vary most over orders and samples. Label them on the Review page.",
    table="review_queue",
    keys=("judge", "rank"),
    values=["question_id, system_a, system_b, method, entropy, score_gap, labelled"],
    per=("judge",),
    condition="queued",
    opens=links.one_pair,
    needs=NEEDS_ORDERS,
)

TOPIC = Topic(
    "Pairwise",
    "Does order change the verdict?",
    {
        "Position bias": [POSITION_BIAS, FIRST_SLOT],
        "By gap and category": [BY_GAP, BY_CATEGORY],
        "Win rates": [WIN_RATES, people.WIN_RATES, RANKING],
        "Agreement with people": [AGREEMENT, REVIEW_CURVE, AGREEMENT_BY_K, AGREEMENT_BY_CATEGORY],
        "Review queue": [QUEUE],
    },
    PAIRWISE,
)
