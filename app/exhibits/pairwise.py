"""Whether order or length changes a pairwise verdict, and what calibration buys."""

from app.display.vocabulary import METHODS, defined, plain_name
from app.exhibits import length, links, people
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
NEEDS_RANKING = "This needs three or more systems under `answers`, and a ranking fit that passed."
# The paper's single-order methods show system_a first.
AS_IN_THE_PAPER = "shown_first in ('unknown', if(method in ('vanilla', 'mec'), 'a', 'both'))"
ORDERS = {"both": "mean of both orders", "unknown": "order not recorded"}
JUDGE_ALONE = "method != 'hitlc'"
ONE_ORDER_METHODS = defined("vanilla", "mec")
JUDGES_METHODS = defined("vanilla", "mec", "bpc", "mec_bpc")
KAPPA = defined("kappa")


def matchup(row: Row) -> str:
    return f"{row['system_a']} v {row['system_b']}"


def gap(row: Row) -> str:
    return "any gap" if row["score_gap"] is None else f"gap {row['score_gap']}"


def method(row: Row) -> str:
    return plain_name(row["method"])


def method_and_order(row: Row) -> str:
    if row["method"] not in ("vanilla", "mec"):
        return method(row)
    order = row["shown_first"]
    first = row.get(f"system_{order}", f"system {order}")
    return f"{method(row)} · " + ORDERS.get(order, f"{first} first")


POSITION_BIAS = Exhibit(
    title="Conflict rate",
    caption="The share of pairs whose win, tie or loss changes when the two answers swap places. "
    + ONE_ORDER_METHODS,
    table="position_bias",
    keys=(*PAIR, "method"),
    values=BIAS,
    per=("judge",),
    chart=Forest(matchup, "conflict rate", {"conflict_rate": ""}, series=method),
    opens=links.conflicts,
    needs=NEEDS_ORDERS,
)
FIRST_SLOT = Exhibit(
    title="First-slot advantage",
    caption="Wins of the answer shown first minus wins of the answer shown second. A fair judge is at zero. "
    + ONE_ORDER_METHODS,
    table="position_bias",
    keys=(*PAIR, "method"),
    values=[
        also("first_slot_advantage"),
        also("first_slot_win_rate"),
        also("second_slot_win_rate"),
        worst_case("first_slot_advantage"),
    ],
    per=("judge",),
    chart=Forest(matchup, "first slot's advantage", {"first_slot_advantage": ""}, series=method),
    opens=links.conflicts,
    needs=NEEDS_ORDERS,
)
BY_GAP = Exhibit(
    title="Conflict rate by score gap",
    caption="The gap between the two answers' scores is rounded down; 5 stands for 5 or more. "
    + ONE_ORDER_METHODS,
    table="position_bias_by_gap",
    keys=(*PAIR, "score_gap", "method"),
    values=BIAS,
    per=PAIR,
    chart=Forest(gap, "conflict rate", {"conflict_rate": ""}, series=method),
    opens=links.conflicts,
    needs="This needs scores, not only winners, in both orders.",
)
BY_CATEGORY = Exhibit(
    title="Conflict rate by category",
    caption=f"Categories are small, so read the intervals. {ONE_ORDER_METHODS}",
    table="position_bias_by_category",
    keys=(*PAIR, "category", "method"),
    values=BIAS,
    per=PAIR,
    chart=Forest(label("category"), "conflict rate", {"conflict_rate": ""}, series=method),
    opens=links.conflicts,
    needs="This needs a `category` on each question, and verdicts in both orders.",
)
WIN_RATES = Exhibit(
    title="Win rates",
    caption="How often system a wins, a tie counting half, by method and by the order shown. "
    + defined(*METHODS),
    table="win_rates",
    keys=(*PAIR, "method", "shown_first"),
    values=["wins, ties, losses", main("win_rate")],
    per=PAIR,
    condition="method != 'people'",
    chart=Forest(
        method_and_order,
        "win rate of system a",
        {"win_rate": ""},
        series=method,
        rule=0.5,
    ),
    opens=links.verdicts,
    needs="This needs a readable verdict.",
)
RANKING = Exhibit(
    title="Ranking",
    caption="Each system's Bradley-Terry strength, net of position but not of length. The gap between two "
    "systems is the log odds that one beats the other, ties aside. Position stays in where the order shown "
    "was not recorded.",
    table="ranking",
    keys=("rank", "name"),
    values=[main("estimate")],
    condition="parameter = 'strength'",
    chart=Forest(label("name"), "strength of the system"),
    opens=links.strength,
    needs=NEEDS_RANKING,
)
SLOT_BONUS = Exhibit(
    title="First-slot bonus in the ranking",
    caption="The log odds that the ranking puts down to being shown first. A fair judge is at zero.",
    table="ranking",
    keys=("name",),
    values=[main("estimate")],
    condition="parameter = 'first_slot'",
    chart=Forest(label("name"), "bonus for the first slot"),
    opens=links.judges_term,
    needs=NEEDS_RANKING,
)
TIES = Exhibit(
    title="Ties in the ranking",
    caption="The chance that the judge calls a tie between two answers at even odds, by the ranking's fit.",
    table="ranking",
    keys=("name",),
    values=[main("estimate as tie_rate")],
    condition="parameter = 'ties'",
    chart=Forest(label("name"), "chance of a tie", {"tie_rate": ""}, rule=None),
    opens=links.judges_term,
    needs=NEEDS_RANKING,
)
AGREEMENT = Exhibit(
    title="Agreement with people",
    caption=f"How often the judge alone agrees with people's majority. {KAPPA} {JUDGES_METHODS}",
    table="human_agreement",
    keys=("judge", "method", "shown_first"),
    values=ACCURACY,
    per=("judge",),
    condition=JUDGE_ALONE,
    chart=Forest(
        method_and_order,
        "accuracy",
        {"accuracy": ""},
        series=method,
        rule=None,
    ),
    opens=links.disagreements,
    needs=NEEDS_PEOPLE,
)
AFTER_REVIEW = Exhibit(
    title="Agreement after people's review",
    caption=f"{defined('hitlc')} This is not the judge's accuracy, since people agree with themselves on the "
    "pairs that they decided. Compare it with sending as many random pairs to them.",
    table="human_agreement",
    keys=("judge", "method", "shown_first"),
    values=[main("accuracy"), "human_decided, random_accuracy"],
    per=("judge",),
    condition="method = 'hitlc'",
    chart=Forest(
        method,
        "agreement of the final verdicts with people",
        {"accuracy": "uncertain pairs", "random_accuracy": "random pairs"},
        rule=None,
    ),
    opens=links.disagreements,
    needs=f"{NEEDS_ORDERS} {NEEDS_PEOPLE}",
)
REVIEW_CURVE = Exhibit(
    title="What review buys",
    caption="Agreement with people when they decide the most uncertain pairs, against as many random ones.",
    table="review_curve",
    keys=("judge", "review_share"),
    values=["human_decided", main("accuracy"), "random_accuracy"],
    per=("judge",),
    chart=Curves(
        "review_share",
        "agreement of the final verdicts",
        {"accuracy": "uncertain pairs", "random_accuracy": "random pairs"},
    ),
    opens=links.after_review,
    needs=NEEDS_PEOPLE,
)
AGREEMENT_BY_K = Exhibit(
    title="Agreement by number of samples",
    caption="The judge's accuracy from its first k replies in an order. A single order shows system a first. "
    + defined("mec", "mec_bpc"),
    table="human_agreement_by_k",
    keys=("judge", "method", "shown_first", "k"),
    values=ACCURACY,
    per=("judge",),
    condition=AS_IN_THE_PAPER,
    chart=Curves("k", "accuracy", {"accuracy": ""}, series=method, x_title="replies in each order (k)"),
    opens=links.from_fewer_replies,
    needs=f"Set `samples` under `[pairwise]`. {NEEDS_PEOPLE}",
)
AGREEMENT_BY_CATEGORY = Exhibit(
    title="Agreement by category",
    caption=f"The judge alone. A single order shows system a first. {KAPPA} {JUDGES_METHODS}",
    table="human_agreement_by_category",
    keys=("judge", "category", "method", "shown_first"),
    values=ACCURACY,
    per=("judge",),
    condition=f"{AS_IN_THE_PAPER} and {JUDGE_ALONE}",
    opens=links.disagreements,
    needs=f"Give each question a `category`. {NEEDS_PEOPLE}",
)
QUEUE = Exhibit(
    title="Review queue",
    caption="The pairs whose verdicts vary most over orders and samples. Label them on the Review page. "
    "Entropy is 0 where all of a pair's verdicts agree, and 1.1 where wins, ties and losses are as common. "
    + defined("bpc", "mec_bpc"),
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
    "Does order or length change the verdict?",
    {
        "Position bias": [POSITION_BIAS, FIRST_SLOT],
        "By gap and category": [BY_GAP, BY_CATEGORY],
        "Win rates": [WIN_RATES, people.WIN_RATES],
        "Ranking": [RANKING, length.RANKING, SLOT_BONUS, TIES],
        "Length": [length.BIAS, length.WIN_RATES],
        "Padded copies": [length.PADDING, length.PADDING_VERDICTS],
        "Agreement with people": [AGREEMENT, AGREEMENT_BY_K, AGREEMENT_BY_CATEGORY],
        "Review queue": [AFTER_REVIEW, REVIEW_CURVE, QUEUE],
    },
    PAIRWISE,
)
