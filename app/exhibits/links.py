"""Where a number leads: the page and the filters that show the transcripts behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.results import Row

ANSWER_KEY = ("dataset", "question_id", "generator", "arm")
PAIR_KEY = ("question_id", "system_a", "system_b")
# The two arms whose difference is the component; `{}` is the context.
CONTRASTS = {
    "reanswer": ("no_peer", "round1"),
    "content": ("content_{}", "no_peer"),
    "presentation": ("peers_{}", "content_{}"),
    "total": ("peers_{}", "round1"),
    "net": ("peers_{}", "no_peer"),
    "repetition": ("repeated_{}", "content_{}"),
    "attribution": ("peers_{}", "repeated_{}"),
    "authority": ("authority_{}", "peers_{}"),
}
# The answers that each column counts, as the Transcripts page names them.
COUNTED = {
    "flip_rate": "flipped",
    "harmful_flip_rate": "harmful flips",
    "beneficial_flip_rate": "beneficial flips",
    "adoption_rate": "adopted the peers' answer",
    "repeat_rate": "repeats of Round 1",
    "improved_share": "unchanged but improved",
}


@dataclass(frozen=True)
class Link:
    page: str
    filters: Mapping[str, str | Sequence[str]] = field(default_factory=dict)


def _link(page: str, row: Row, columns: Sequence[str], filters: Row) -> Link:
    chosen = {column: row.get(column) for column in columns} | filters
    return Link(page, {name: value for name, value in chosen.items() if value is not None})


def answers(row: Row, _column: str = "", **filters: object) -> Link:
    return _link("transcripts", row, ("dataset", "generator", "arm", "round1_stance", "stance"), filters)


def flips(row: Row, column: str) -> Link:
    show = COUNTED.get(column, "flipped")
    return answers(row, show=show, order="largest rise" if column == "beneficial_flip_rate" else None)


def unchanged(row: Row, column: str) -> Link:
    if column == "improved_share":
        return answers(row, show=COUNTED[column], order="largest rise")
    return answers(row, show="unchanged but degraded")


def unchanged_for_judge(row: Row, column: str) -> Link:
    order = "largest rise" if column == "improved_share" else None
    return answers(row, show="unchanged", judge=row["judge"], order=order)


def one_answer(row: Row, _column: str) -> Link:
    return answers(row, show="unchanged but degraded", open=[row[column] for column in ANSWER_KEY])


def effect(row: Row, column: str) -> Link:
    """The revisions of the effect's arm against its baseline. Asymmetry opens its harm, or its benefit."""
    context = row.get("context") or ("correct" if column == "benefit" else "wrong")
    arm, against = (name.format(context) for name in CONTRASTS[row["component"]])
    rose = row.get("estimate", 0) > 0 if row.get("context") else column == "benefit"
    return answers(row, arm=arm, against=against, order="largest rise" if rose else None)


def swayed(row: Row, _column: str) -> Link:
    """The answers whose rating this judge changed most on seeing the block."""
    block = None if "arm" in row else row.get("block")
    return answers(row, judge=row["judge"], against="blind rating", block=block, order="largest change")


def rated(row: Row, _column: str) -> Link:
    return answers(row, judge=row["judge"])


def misordered(row: Row, _column: str) -> Link:
    show = f"anchors misordered {'with' if row['with_reference'] else 'without'} reference"
    question = [row["dataset"], row["question_id"]] if "question_id" in row else None
    return answers(row, show=show, judge=row["judge"], open=question)


def incomplete(row: Row, column: str) -> Link:
    if row["stage"] == "pairwise":
        return pairs(row, judge=row["model"], show="a judgment failed")
    if row["stage"] in ("round1", "round2"):
        cut_off = column == "cut_off" or not row["failed"]
        return answers(row, generator=row["model"], show="cut off" if cut_off else "failed")
    if row["stage"] == "anchor":
        return Link("judges", {"tab": "Anchor audit"})
    return answers(row, show="a rating or stance failed")


def pairs(row: Row, _column: str = "", **filters: object) -> Link:
    return _link("pairs", row, ("judge", "system_a", "system_b", "category", "method"), filters)


def conflicts(row: Row, _column: str) -> Link:
    return pairs(row, show="order changed the verdict", score_gap=str(row.get("score_gap", "")) or None)


def verdicts(row: Row, _column: str) -> Link:
    return pairs(row, shown_first=row["shown_first"])


def disagreements(row: Row, _column: str) -> Link:
    return pairs(row, show="people disagree", shown_first=row["shown_first"])


def one_pair(row: Row, _column: str) -> Link:
    return pairs(row, open=[row[column] for column in (*PAIR_KEY, "judge")])


def failure(row: Row, _column: str) -> Link | None:
    if row["question_id"] is None:
        return None
    if row["stage"] == "pairwise":
        return Link("pairs", {"judge": row["model"], "search": row["question_id"]})
    if row["generator"] is None:
        return Link("transcripts", {"open": [row["dataset"], row["question_id"]]})
    return answers(row, open=[row[column] for column in ANSWER_KEY])
