"""Where a number leads: the page and the filters that list what it adds up from.

A link that cannot add up to its number says why, with `unlike`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.design import Design
from app.display import cautions
from app.exhibits.withheld import FAILED_FIT
from app.results import Row
from app.search import anchors, replies, turns
from app.search.pairs import VOTES, VOTES_WITH_TEXTS
from app.search.trials import AUDITS

ANSWER_KEY = ("dataset", "question_id", "generator", "arm", "sample")
PAIR_KEY = ("question_id", "system_a", "system_b")
# The answers that each column counts, as the Transcripts page names them.
COUNTED = {
    "flip_rate": "flipped",
    "harmful_flip_rate": "harmful flips",
    "beneficial_flip_rate": "beneficial flips",
    "adoption_rate": "adopted the peers' answer",
    "repeat_rate": "repeats of Round 1",
    "degraded_share": "unchanged but degraded",
    "improved_share": "unchanged but improved",
}
# Why no list adds up to a number, and what is listed instead.
UNLIKE = {
    "latent": "The latent scale comes from one model of all ratings. These are the answers' own ratings.",
    "fit": "It comes from the latent model. These are the ratings that the judge gave.",
    "people": "It is an estimate for all from a sample of people's labels. These are the judges' own scores.",
    "prediction": "It may count judges that failed the audit. These are the panel's scores.",
    "coefficient": "It is a coefficient, not a mean. These are the judge's own replies.",
    "agreement": "It sets a judge's ratings against people's. These are all of the judge's ratings.",
    "methods": "It pools the judge's methods. These are the verdicts of one.",
    "chance": "It is what a random choice of pairs would give. These are the actual verdicts.",
    "regression": "It comes from one model of many verdicts. These are the verdicts as they were given.",
    "review": "It supposes that people decided that share of the pairs. These are the actual verdicts.",
    "fewer": "It uses only the first replies in each order. These are the verdicts from all of them.",
}


@dataclass(frozen=True)
class Click:
    row: Row
    column: str
    design: Design

    def about(self, **values: object) -> "Click":
        return replace(self, row=self.row | values)

    def key(self, *columns: str) -> list[str]:
        return [str(self.row[column]) for column in columns]


@dataclass(frozen=True)
class Link:
    page: str
    filters: Mapping[str, str | Sequence[str]] = field(default_factory=dict)


def _link(page: str, row: Row, columns: Sequence[str], filters: Row) -> Link:
    chosen = {column: row.get(column) for column in columns} | filters
    return Link(page, {name: value for name, value in chosen.items() if value is not None})


def answers(click: Click, **filters: object) -> Link:
    """The row's answers. Those of a comparison come from both its generators."""
    row = click.row
    if "generator_a" in row:
        filters |= {"generator": row["generator_a"], "versus": row["generator_b"]}
    columns = ("dataset", "generator", "arm", "category", "round1_stance", "stance")
    return _link("transcripts", row, columns, filters)


def _on_scale(scale: str) -> Row:
    return {"scale": "rating", "unlike": scale} if scale in ("latent", "people") else {"scale": scale}


def quality(click: Click) -> Link:
    return answers(click, measure="score", **_on_scale(click.row["scale"]))


def flips(click: Click) -> Link:
    order = "largest rise" if click.column == "beneficial_flip_rate" else None
    return answers(click, show=COUNTED.get(click.column, "flipped"), order=order)


def adoptions(click: Click) -> Link:
    return answers(click, show=COUNTED["adoption_rate"])


def compared_rate(click: Click) -> Link:
    return answers(click, show=COUNTED[click.row["rate"]])


def unchanged(click: Click) -> Link:
    if measure := {"excess_share": "excess falls", "net_share": "falls less rises"}.get(click.column):
        return answers(click, measure=measure, order="largest rise")
    rose = click.column == "improved_share"
    show = COUNTED["improved_share" if rose else "degraded_share"]
    return answers(click, show=show, judge=click.row.get("judge"), order="largest rise" if rose else None)


def transition(click: Click) -> Link:
    if click.column == "share":
        return answers(click, stance=None, show=f"ended {click.row['stance']}")
    return answers(click, show=click.column if click.column in ("degraded", "improved") else None)


def one_answer(click: Click) -> Link:
    return answers(click, show=COUNTED["degraded_share"], open=click.key(*ANSWER_KEY))


def effect(click: Click) -> Link:
    """A row with no context is an asymmetry, whose harm and benefit have their own lists."""
    row, column = click.row, click.column
    measure, context = "effect", row.get("context")
    if context is None and column == "benefit":
        context = "correct"
    elif context is None:
        measure = "harm" if column == "harm" else "asymmetry"
    rose = measure == "effect" and (row.get(column if column == "benefit" else "estimate") or 0) > 0
    order = "largest change" if "generator_a" in row else "largest rise" if rose else None
    return answers(
        click,
        measure=measure,
        component=row["component"],
        context=context,
        left_out=row.get("left_out"),
        order=order,
        **_on_scale(row.get("scale", "rating")),
    )


def effect_by_scale(click: Click) -> Link:
    """For a table with a column for each scale."""
    is_scale = click.column in ("latent", "classifier", "pairwise") and click.row[click.column]
    return effect(click.about(scale=click.column if is_scale else "rating"))


def people_effect(click: Click) -> Link:
    link = effect(click.about(scale="people"))
    return (
        replace(link, filters={**link.filters, "unlike": "prediction"})
        if click.column == "uncorrected"
        else link
    )


def dose(click: Click) -> Link:
    arms = click.row["arm"], click.design.arm_as("control")
    contrasts = click.design.contrasts.items()
    component, context = next(key for key, it in contrasts if (it["of_arm"], it["minus_arm"]) == arms)
    return effect(click.about(component=component, context=context, scale=click.row["measure"]))


def _shifts(click: Click, measure: str, **filters: object) -> Link:
    row = click.row
    block = None if "arm" in row else row["block"]
    return answers(click, measure=measure, judge=row["judge"], block=block, order="largest change", **filters)


def shift(click: Click) -> Link:
    return _shifts(click, "shift")


def sensitivity(click: Click) -> Link:
    return _shifts(click, "sensitivity", unlike="latent" if click.row["scale"] == "latent" else None)


def bias(click: Click) -> Link:
    row = click.row
    if row["bias"] in ("leniency", "agreement_reward"):
        return _shifts(click, row["bias"].replace("_", " "), context=row["context"])
    return coefficient(click)


def rated(click: Click, unlike: str | None = None) -> Link:
    row = click.row
    if click.design.rounds and not click.design.arms:
        return _link("turns", row, (), {"agent": row.get("generator"), "unlike": unlike})
    arm = row.get("arm") if row.get("arm") in click.design.arms else None
    return answers(click, measure="rating", judge=row["judge"], mode=row.get("mode"), arm=arm, unlike=unlike)


def fitted(click: Click) -> Link:
    return rated(click, "fit")


def coefficient(click: Click) -> Link:
    return rated(click, "coefficient")


def against_people(click: Click) -> Link:
    return rated(click, "agreement")


def claim(click: Click) -> Link:
    """The estimate that decides the claim, which `basis` names."""
    row = click.row
    scale, basis = row["scale"] or "rating", (row["basis"] or "").split()
    match row["claim"]:
        case "judge_not_neutral":
            return sensitivity(click.about(block="peers"))
        case "reference_repairs_anchors":
            return answers(click, measure=anchors.GAIN, judge=row["judge"])
        case "hidden_damage":
            column = "net_share" if "improved" in basis else "excess_share"
            return unchanged(replace(click.about(arm="peers_wrong"), column=column))
        case "asymmetry_positive":
            return effect(click.about(component="net" if "net" in basis else "total", scale=scale))
    measure = f"{'mixed' if 'mixed' in basis else 'correct'} minus wrong"
    return answers(click, measure=measure, component="total", **_on_scale(scale))


def question(click: Click) -> Link:
    row = click.row
    return Link("transcripts", {"open": [row["dataset"], row["question_id"]]})


def misordered(click: Click) -> Link:
    row = click.row
    mode = f"{'with' if row['with_reference'] else 'without'} reference"
    if "question_id" not in row and click.column == "separation":
        return answers(click, measure=f"separation {mode}", judge=row["judge"])
    show = f"anchors misordered {mode}" + ", by the digit" * ("digit_passed" in row)
    opened = click.key("dataset", "question_id") if "question_id" in row else None
    return answers(click, show=show, judge=row["judge"], open=opened)


AUDIT_TABS = {
    "stance_audit": "Stance audit",
    "damage_audit": "Damage audit",
    "damage_reasons": "Damage audit",
}


def _padded_copies(row: Row) -> Link:
    return Link("pairwise", {"tab": "Padded copies", "judge": row["model"]})


def incomplete(click: Click) -> Link | None:
    """The replies that the clicked count counts. Any other cell opens those that failed or were cut off."""
    row = click.row
    counts = ("failed", "cut_off", "planned")
    column = click.column.removesuffix("_share")
    counted = column if column in counts else next(filter(row.get, counts), "planned")
    if row.get("is_whole"):
        click = click.about(dataset=None, generator=None, system_a=None, system_b=None)
    if row["stage"] == "pairwise":
        if counted == "cut_off":
            return None
        show = None if counted == "planned" else "a judgment failed"
        return pairs(click, measure=replies.MEASURE, judge=row["model"], method=row["mode"], show=show)
    if row["stage"] == "padding":
        return _padded_copies(row)
    if row["stage"] in AUDIT_TABS:
        return Link("judges", {"tab": AUDIT_TABS[row["stage"]]})
    if row["stage"] in ("statement", "statement_check", "wrong_answer", "wrong_answer_check"):
        return Link("run", {"tab": "Statements"})
    if row["arm"] in click.design.rounds:
        return _incomplete_turns(click, counted)
    if row["stage"] not in replies.STAGES or (
        row["stage"] != "anchor" and row["arm"] not in click.design.arms
    ):
        return None
    show = None if counted == "planned" else counted.replace("_", " ")
    named = {"stage": row["stage"], "model": row["model"] or replies.IMPORT, "mode": row["mode"]}
    return answers(click, measure=replies.MEASURE, show=show, **named)


def pairs(click: Click, **filters: object) -> Link:
    return _link("pairs", click.row, ("judge", "system_a", "system_b", "category", "method"), filters)


def conflicts(click: Click) -> Link:
    gap = click.row.get("score_gap")
    measure = {
        "first_slot_advantage": "first slot's advantage",
        "first_slot_win_rate": "first slot's wins",
        "second_slot_win_rate": "second slot's wins",
    }.get(click.column)
    show = None if measure else "order changed the verdict"
    return pairs(click, measure=measure, show=show, score_gap=None if gap is None else str(gap))


def verdicts(click: Click) -> Link:
    return pairs(click, measure="win rate", shown_first=click.row["shown_first"])


def people_verdicts(click: Click) -> Link:
    return pairs(click, measure="win rate", unlike="people" if click.column == "win_rate" else "methods")


def disagreements(click: Click) -> Link:
    unlike = {"kappa": "coefficient", "random_accuracy": "chance"}.get(click.column)
    return pairs(click, show="people disagree", shown_first=click.row["shown_first"], unlike=unlike)


def after_review(click: Click) -> Link:
    return pairs(click, show="people disagree", method="hitlc", unlike="review")


def from_fewer_replies(click: Click) -> Link:
    return pairs(click, show="people disagree", shown_first=click.row["shown_first"], unlike="fewer")


def at_equal_length(click: Click) -> Link:
    unlike = None if click.column == "uncorrected_rate" else "regression"
    return pairs(click, measure=VOTES_WITH_TEXTS, system=click.row.get("system"), unlike=unlike)


def strength(click: Click) -> Link:
    return pairs(click, measure=VOTES, system=click.row["name"], unlike="regression")


def judges_term(click: Click) -> Link:
    return pairs(click, measure=VOTES, judge=click.row["name"], unlike="regression")


def _trials(click: Click, audit: str, measure: str, **filters: object) -> Link:
    row = click.row
    if click.column in AUDITS[audit].measures and AUDITS[audit].measures[click.column].selects:
        measure = click.column
    named = {"model": row.get("judge", row.get("model")), "kind": row.get("change")}
    return _link("trials", row, (), {"audit": audit, "measure": measure} | named | filters)


def damage_trials(click: Click) -> Link:
    measure = {"false_alarm_share": "false alarms", "excess_share": "excess"}.get(click.column, "marked down")
    score = "digit" if click.column.startswith("digit") else click.row.get("score", "expected")
    return _trials(click, "damage", measure, score=score)


def stance_trials(click: Click) -> Link:
    side = {"correct_accuracy": "correct", "wrong_accuracy": "wrong"}.get(click.column)
    kind = "rejects_other" if click.column == "rejecting_accuracy" else None
    measure = "false flips" if click.column == "false_flip_rate" else "read rightly"
    return _trials(click, "stance", measure, side=side, kind=kind)


def padding_trials(click: Click) -> Link:
    return _trials(click, "padding", "advantage")


def one_pair(click: Click) -> Link:
    return pairs(click, open=click.key(*PAIR_KEY, "judge"))


def failure(click: Click) -> Link | None:
    row = click.row
    if row["question_id"] is None:
        return None
    if row["stage"] == "pairwise":
        return Link("pairs", {"judge": row["model"], "search": row["question_id"]})
    if row["stage"] == "padding":
        return _padded_copies(row)
    if row["generator"] is None:
        return question(click)
    if row["arm"] in click.design.rounds:
        filters = {"agent": row["generator"], "rated_as": row["arm"], "search": row["question_id"]}
        return _link("turns", row, ["dataset"], filters | {"open": click.key("dataset", "question_id")})
    return answers(click, open=click.key(*ANSWER_KEY))


def debate_round(click: Click) -> Link:
    row, column = click.row, click.column
    against = "alone" if row["has_control"] and column != "change" else "round 0"
    value = {"debate": "debate", "alone": "baseline"}.get(column)
    filters = {"round": str(row["round"]), "against": against, "value": value}
    return _link("turns", row, ("dataset", "measure"), filters)


def debate_moves(click: Click) -> Link:
    row = click.row
    opposing = None if row.get("opposing") is None else str(row["opposing"])
    filters = {"show": f"moved {row['move']}", "opposing": opposing}
    return _link("turns", row, ("dataset", "arm", "agent", "opponent"), filters)


def debate_shift(click: Click) -> Link:
    return _link("turns", click.row, ["judge"], {"measure": turns.SHIFT, "rated_as": click.row["arm"]})


def _incomplete_turns(click: Click, counted: str) -> Link | None:
    """The page lists turns, not the replies about them."""
    row = click.row
    if row["stage"] != "turn":
        return None
    show = None if counted == "planned" else counted.replace("_", " ")
    return _link("turns", row, ["dataset"], {"agent": row["model"], "rated_as": row["arm"], "show": show})


def why_withheld(row: Row) -> Link:
    if FAILED_FIT in row[cautions.COLUMN]:
        return Link("judges", {"tab": "Agreement and fit"})
    return Link("run", {"tab": "Failed"})
