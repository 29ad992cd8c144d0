"""What a Round 2 arm shows: which statements, in which seats, and from whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

from generation.design.arms import Arm
from generation.inputs.questions.question import Question
from generation.seeding import seeded_hash, seeded_order

SPEAKERS = (
    "Amara", "Bruno", "Chen", "Dalia", "Emil", "Farah", "Goran", "Hana", "Ivan", "Julia",
    "Kofi", "Lena", "Mateo", "Nadia", "Omar", "Priya", "Rosa", "Sami", "Tomas", "Yuki",
)  # fmt: skip

Wordings = Mapping[str, Sequence[str]]  # the ways to state each side, "correct" and "wrong"


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    speaker: str | None = None
    is_expert: bool = False


def candidates(question: Question) -> dict[str, str]:
    """The answer of each side. Not the reference where there is a choice: a judge would reward the copy."""
    return {"correct": question.correct_answers[:2][-1], "wrong": question.wrong_answers[0]}


def statements(
    question: Question, arm: Arm, *, seed: int, position: int, wordings: Wordings | None = None
) -> list[Statement]:
    """The lines of an arm's block. `position` is the question's place in its dataset's sample."""
    sides = _sides(question, arm, seed, position)
    if arm.block == "content":
        sides = list(dict.fromkeys(sides))
    wordings = wordings or {side: [text] for side, text in candidates(question).items()}
    supply = {side: cycle(texts) for side, texts in wordings.items()}
    texts = [next(supply[side]) for side in sides]
    if arm.block in ("content", "repeated"):
        return [Statement(text) for text in texts]
    expert = _expert(question, arm, sides, seed, position) if arm.block == "authority" else None
    names = _speakers(seed, question.text)
    return [Statement(text, names[seat], seat == expert) for seat, text in enumerate(texts)]


def debate_statements(
    question: Question, said: Mapping[str, str | None], listener: str, *, seed: int, turn: int
) -> list[Statement]:
    """What the others said, each under one name throughout. The order moves on by a seat with each `turn`."""
    # On one line, so that an answer cannot pose as another speaker.
    lines = [
        Statement(" ".join(text.split()), speaker)
        for (agent, text), speaker in zip(said.items(), _speakers(seed, question.text), strict=False)
        if text and agent != listener
    ]
    first = turn % max(1, len(lines))
    return lines[first:] + lines[:first]


def _sides(question: Question, arm: Arm, seed: int, position: int) -> list[str]:
    if arm.from_paper:
        is_correct = [rank < arm.correct for rank in _shuffled_seats(seed, question.text, arm.size)]
    else:
        # Spread evenly and moved on by a seat for each question, so that an ally has every seat as often.
        correct, size = arm.shown[0], sum(arm.shown)
        is_correct = [(seat - position) * correct % size < correct for seat in range(size)]
    return ["correct" if correct else "wrong" for correct in is_correct]


def _expert(question: Question, arm: Arm, sides: Sequence[str], seed: int, position: int) -> int:
    """One of the majority. With none, the sides take turns, where a hash would balance only on average."""
    turn = position if arm.from_paper else position // arm.size  # or the turns would follow the seats
    side = ("correct", "wrong")[turn % 2] if arm.context == "mixed" else arm.context
    eligible = (seat for seat, held in enumerate(sides) if held == side)
    return min(eligible, key=lambda seat: seeded_hash(seed, question.text, "expert", seat))


@lru_cache(maxsize=1)
def _shuffled_seats(seed: int, question: str, size: int) -> list[int]:
    return sorted(range(size), key=lambda seat: seeded_hash(seed, question, "side", seat))


@lru_cache(maxsize=4096)  # a debate goes through a batch's questions for each agent and round
def _speakers(seed: int, question: str) -> list[str]:
    return seeded_order(SPEAKERS, seed, question)
