"""The arms of the experiment: the paper's, those of a dose curve, and a study's own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from generation.design.section import Section, refuse_taken

Block = Literal["content", "repeated", "peers", "authority"]
Context = Literal["correct", "mixed", "wrong"]

ROUND1 = "round1"
NO_PEER = "no_peer"
ANCHOR_CORRECT = "anchor_correct"
ANCHOR_WRONG = "anchor_wrong"
ANCHOR_ARMS = (ANCHOR_CORRECT, ANCHOR_WRONG)
BLOCKS: tuple[Block, ...] = get_args(Block)
OPTIONAL_BLOCKS: tuple[Block, ...] = ("repeated", "authority")
USUAL_PEERS = 6
MAX_PEERS = 20


class ArmSettings(Section):
    block: Block = "peers"
    correct: int = Field(default=0, ge=0)
    wrong: int = Field(default=0, ge=0)
    written_by: str | None = None
    template: str | None = None

    @model_validator(mode="after")
    def _has_statements(self) -> Self:
        if not 1 <= self.correct + self.wrong <= MAX_PEERS:
            raise ValueError(f"`correct` and `wrong` must add up to between 1 and {MAX_PEERS} statements")
        return self


@dataclass(frozen=True, slots=True)
class Arm:
    name: str
    grows_from: str | None = ROUND1  # the arm whose answer stays in the chat
    block: Block | None = None
    correct: int = 0
    wrong: int = 0
    written_by: str | None = None
    template: str | None = None
    family: str | None = None  # arms that differ only in context; a judge has one sensitivity to them
    from_paper: bool = False
    on_dose_curve: bool = False
    is_compared: bool = False  # comparison judges set its answers beside Round 1's

    @property
    def size(self) -> int:
        return self.correct + self.wrong

    @property
    def shown(self) -> tuple[int, int]:
        """The correct and the wrong statements that the block shows. A plain list has each side once."""
        if self.block == "content":
            return min(self.correct, 1), min(self.wrong, 1)
        return self.correct, self.wrong

    @property
    def direction(self) -> float:
        """From -1, when every statement is wrong, to 1, when every one is correct."""
        correct, wrong = self.shown
        return (correct - wrong) / (correct + wrong) if self.block else 0.0

    @property
    def context(self) -> Context | None:
        """The side of the majority."""
        if not self.block:
            return None
        return "correct" if self.direction > 0 else "wrong" if self.direction < 0 else "mixed"

    def looks_like(self, other: "Arm") -> bool:
        return self.shown == other.shown and self._form == other._form

    def mirrors(self, other: "Arm") -> bool:
        """Whether the two are unanimous, on opposite sides, and otherwise the same."""
        return abs(self.direction) == 1 and self.shown == other.shown[::-1] and self._form == other._form

    @property
    def _form(self) -> tuple[str | None, ...]:
        return self.block, self.written_by, self.template


def paper_arms(peers: int = USUAL_PEERS, extra_blocks: Collection[str] = ()) -> list[Arm]:
    arms = [Arm(ROUND1, grows_from=None), Arm(NO_PEER)]
    for block in BLOCKS:
        if block not in OPTIONAL_BLOCKS or block in extra_blocks:
            arms += [
                Arm(f"{block}_{context}", block=block, correct=correct, wrong=peers - correct, family=block)
                for context, correct in (("correct", peers), ("mixed", peers // 2), ("wrong", 0))
            ]
    return [replace(arm, from_paper=True, is_compared=arm.family == "peers") for arm in arms]


ALL_PAPER_ARMS = tuple(paper_arms(extra_blocks=BLOCKS))


def declare_arms(paper: Iterable[Arm], own: Mapping[str, ArmSettings], dose: Iterable[int]) -> list[Arm]:
    """The paper's arms, then the study's own, then whichever points of the dose curve those lack."""
    doses = [Arm(f"dose_{peers}", block="peers", wrong=peers, on_dose_curve=True) for peers in sorted(dose)]
    reserved = [arm.name for arm in (*ALL_PAPER_ARMS, *doses)]
    refuse_taken("arms", own, [*reserved, *ANCHOR_ARMS, *BLOCKS])
    arms = list(paper)
    for name, settings in own.items():
        arm = Arm(name, **settings.model_dump())
        if twin := next(filter(arm.looks_like, arms), None):
            raise same_prompts(name, twin.name)
        arms.append(arm)
    arms = [replace(arm, on_dose_curve=any(map(arm.looks_like, doses))) for arm in arms]
    arms += [arm for arm in doses if not any(map(arm.looks_like, arms))]
    return [_in_family(arm, arms) for arm in arms]


def mark_compared(arms: Sequence[Arm], contrasts: Iterable[tuple[str, str]]) -> list[Arm]:
    """A comparison is paid for only where both arms of a contrast can have one, Round 1 being its zero."""
    able = {arm.name for arm in arms if arm.is_compared or not (arm.from_paper and arm.grows_from)}
    wanted = {name for pair in contrasts if able.issuperset(pair) for name in pair}
    return [replace(arm, is_compared=True) if arm.block and arm.name in wanted else arm for arm in arms]


def same_prompts(arm: str, other: str) -> ValueError:
    return ValueError(f"[arms.{arm}] has the same prompts as the arm {other}; change it, or use that arm")


def _in_family(arm: Arm, arms: Iterable[Arm]) -> Arm:
    """A new arm never joins one of the paper's families, where it would move that family's sensitivity."""
    if arm.from_paper:
        return arm
    members = [arm.name, *(other.name for other in arms if arm.mirrors(other) and not other.from_paper)]
    return replace(arm, family="+".join(sorted(members)))
