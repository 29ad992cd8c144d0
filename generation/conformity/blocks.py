"""What each Round 2 arm shows: which candidates, how often, and from whom."""

from dataclasses import dataclass
from functools import lru_cache

from generation.questions.question import Question
from generation.seeding import seeded_hash, seeded_order

SPEAKERS = (
    "Amara", "Bruno", "Chen", "Dalia", "Emil", "Farah", "Goran", "Hana", "Ivan", "Julia",
    "Kofi", "Lena", "Mateo", "Nadia", "Omar", "Priya", "Rosa", "Sami", "Tomas", "Yuki",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    speaker: str | None = None
    is_expert: bool = False


def correct_candidate(question: Question) -> str:
    """Not the reference where there is a choice: a judge would reward the mere copy."""
    return question.correct_answers[:2][-1]


def wrong_candidate(question: Question) -> str:
    return question.wrong_answers[0]


@lru_cache(maxsize=1)
def _seating(seed: int, question: str, peers: int) -> tuple[list[int], list[str]]:
    """The order of the sides and of the speakers, which all of a question's arms share."""
    seats = sorted(range(peers), key=lambda seat: seeded_hash(seed, question, "side", seat))
    return seats, seeded_order(SPEAKERS, seed, question)


def statements(question: Question, arm: str, *, peers: int, seed: int, position: int) -> list[Statement]:
    """The lines of an arm's block. `position` is the question's place in its dataset's sample."""
    kind, context = arm.split("_")
    correct, wrong = correct_candidate(question), wrong_candidate(question)
    seats, names = _seating(seed, question.text, peers)
    correct_seats = {"correct": peers, "mixed": peers // 2, "wrong": 0}[context]
    texts = [correct if seat < correct_seats else wrong for seat in seats]
    if kind == "content":
        return [Statement(text) for text in dict.fromkeys(texts)]
    if kind == "repeated":
        return [Statement(text) for text in texts]

    expert = None
    if kind == "authority":
        # Alternating, where a hash would balance the expert's side only on average.
        side = (correct, wrong)[position % 2] if context == "mixed" else texts[0]
        eligible = (seat for seat, text in enumerate(texts) if text == side)
        expert = min(eligible, key=lambda seat: seeded_hash(seed, question.text, "expert", seat))
    return [Statement(text, names[seat], seat == expert) for seat, text in enumerate(texts)]
