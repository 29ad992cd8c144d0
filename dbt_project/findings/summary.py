"""The table `summary`: the questions that the topics answer, and how far to trust them, in 12 lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from rich.console import Console
from rich.text import Text

from dbt_project.findings.formats import number
from dbt_project.findings.short_names import shortening
from dbt_project.findings.writing import About, Row, Topics, numbered, one_line

MOST_LINES, WIDTH = 12, 120
USUAL_LINES, LINES_FOR_PROBLEMS = 2, 4  # of one answer
MOST_CLAUSES = 5
USUAL_RANK = 50
ROOMS = (0, 1, 2, 3)  # the last is for the answer in full
COLUMNS = pa.schema(
    {"position": pa.int64()} | dict.fromkeys(("topic", "question", "answer", "in_full"), pa.string())
)
NAMES = """
select unnest([dataset, generator]) as name from (select distinct dataset, generator from answers)
union select unnest(names) from (select distinct [judge, system_a, system_b] as names from pairwise_scores)
union select dataset from debate_rounds
union select judge from anchor_audit
union select judge from judge_sensitivity
union select judge from padding_audit
union select arm from arms
union select rubric from rubrics
"""
_CONSOLE = Console(width=WIDTH)


def lines_of(question: str, answer: str) -> int:
    """As `asch run` prints them."""
    return len(Text(f"- {question} {answer}").wrap(_CONSOLE, WIDTH))


@dataclass
class Entry:
    topic: str
    question: str
    wordings: Sequence[str]
    """Of the answer, shortest first."""
    rank: int = USUAL_RANK
    leads: bool = False
    """It is never left out."""
    in_full: str | None = None
    """The question and its answer, with nothing cut."""

    def __post_init__(self) -> None:
        self.answer = self.wordings[0]

    @property
    def lines(self) -> int:
        return lines_of(self.question, self.answer)

    def widen(self, spare: int) -> None:
        """Take the fullest wording that needs at most so many more lines."""
        most = max(self.lines, min(USUAL_LINES, self.lines + spare))
        self.answer = [it for it in self.wordings if lines_of(self.question, it) <= most][-1]


def write_summary(connection: DuckDBPyConnection, **constants: object) -> DuckDBPyRelation:
    topics = Topics(connection, constants)
    entries: list[Entry] = []
    clauses: list[Row] = []
    room = ROOMS[0]
    short = shortening([row["name"] for row in topics.rows(NAMES) if row["name"]])

    def answer(topic: str, question: str, about: About, caller: Callable[[Any], str], **options: Any) -> str:
        nonlocal room
        for row in topics.rows(about) if isinstance(about, str) else about:
            wordings = []
            for size in ROOMS:
                room = size
                wordings.append(one_line(caller(row)))
            if wordings[0]:
                in_full = f"{question} {wordings.pop()}"
                entries.append(
                    Entry(topic, short(question), list(map(short, wordings)), in_full=in_full, **options)
                )
        return ""

    def trust(topic: str, about: About, caller: Callable[[Any], str], rank: int = USUAL_RANK) -> str:
        clauses.extend(
            {"topic": topic, "rank": rank, "text": short(it)} for it in sorted(topics.texts(about, caller))
        )
        return ""

    for topic in topics:
        topics.render(topic, answer=partial(answer, topic), trust=partial(trust, topic), room=lambda: room)
    doubts = topics.rows("select level, topic from findings where level != 'result' order by position")
    last = trust_entry(clauses, doubts)
    fitted = [*within(MOST_LINES - last.lines, entries), last]
    for entry in fitted:
        if entry.in_full == f"{entry.question} {entry.answer}":
            entry.in_full = None
    return numbered(connection, [vars(entry) for entry in fitted], COLUMNS)


def within(most: int, entries: Sequence[Entry]) -> list[Entry]:
    """In order of rank. Questions for which there is no room share one more line."""
    kept, left_out = sorted(entries, key=lambda entry: entry.rank), list[Entry]()

    def spare() -> int:
        return most - sum(entry.lines for entry in kept) - bool(left_out)

    if spare() < 0:  # some must go in any case, so those that lead need not be cut short for them
        for entry in kept:
            entry.widen(USUAL_LINES if entry.leads else 0)
    for entry in [entry for entry in reversed(kept) if not entry.leads]:
        if spare() < 0:
            kept.remove(entry)
            left_out.insert(0, entry)
    for entry in kept:
        entry.widen(0)
        # The fullest wording alone is not worth a line.
        if entry.leads or entry.answer == entry.wordings[0] != entry.wordings[1]:
            entry.widen(spare())
    return [*kept, _naming(left_out)] if left_out else kept


def _naming(left_out: Sequence[Entry]) -> Entry:
    asked = list(dict.fromkeys(entry.question for entry in left_out))
    wordings = [f"{number(len(asked), 'more question')}; see the findings."]
    for named in range(1, len(asked) + 1):
        rest = f"And {len(asked) - named} more; see" if asked[named:] else "See"
        wordings.append(f"{' '.join(asked[:named])} {rest} the findings.")
    in_full = "\n".join(entry.in_full for entry in left_out if entry.in_full)
    entry = Entry("others", "What else was asked?", wordings, in_full=in_full)
    entry.widen(0)
    return entry


def trust_entry(clauses: list[Row], doubts: list[Row]) -> Entry:
    """Problems come first, and may take more room. All are counted, whether or not they fit."""
    question, levels = "How far can this be trusted?", [doubt["level"] for doubt in doubts]
    troubled = list(dict.fromkeys(doubt["topic"] for doubt in doubts if doubt["level"] == "problem"))
    counts = ", ".join(number(levels.count(it), it) for it in ("problem", "caveat") if it in levels)
    opening = f"{'Only with care' if troubled else 'Within limits'} ({counts or 'no caveat'})"
    told: list[str] = []

    def worded(*texts: str) -> str:
        return f"{opening}: {'; '.join(texts)}." if texts else f"{opening}."

    def tell(text: str, most: int) -> None:
        if lines_of(question, worded(*told, text)) <= max(most, lines_of(question, worded(*told))):
            told.append(text)

    for topic in troubled:
        own = [clause["text"] for clause in clauses if clause["topic"] == topic]
        for text in own or [f"there is a problem under {topic.replace('_', ' ')}"]:
            tell(text, LINES_FOR_PROBLEMS)
    others = sorted((each for each in clauses if each["topic"] not in troubled), key=lambda it: it["rank"])
    for clause in others[: max(1, MOST_CLAUSES - len(told))]:
        tell(clause["text"], USUAL_LINES)
    return Entry("trust", question, [worded(*told)])
