"""The effects that a study estimates: each is the quality of one arm minus that of another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_args

from generation.design.arms import NO_PEER, ROUND1, Arm, Context
from generation.design.section import Section, refuse_taken

# Each side is a family of arms, taken in one context, or an arm that has no block.
PAPER_COMPONENTS = {
    "reanswer": (NO_PEER, ROUND1),
    "content": ("content", NO_PEER),
    "presentation": ("peers", "content"),
    "total": ("peers", ROUND1),
    "net": ("peers", NO_PEER),
    "repetition": ("repeated", "content"),
    "attribution": ("peers", "repeated"),
    "authority": ("authority", "peers"),
}


class ContrastSettings(Section):
    of: str
    minus: str


@dataclass(frozen=True, slots=True)
class Contrast:
    component: str
    context: Context
    of_arm: str
    minus_arm: str
    from_paper: bool = False

    @property
    def decomposition(self) -> str:
        """Contrasts that must add up, and so rest on the same questions and judges."""
        return self.context if self.from_paper else f"{self.component} alone"


def declare_contrasts(arms: Sequence[Arm], own: Mapping[str, ContrastSettings]) -> list[Contrast]:
    """The paper's, the study's own, and each new arm against no peers unless the study has named that."""
    by_name = {arm.name: arm for arm in arms}
    declared = [_declared(name, settings, by_name) for name, settings in own.items()]
    pairs = {(contrast.of_arm, contrast.minus_arm) for contrast in declared}
    nets = [
        Contrast(f"net_{arm.name}", arm.context, arm.name, NO_PEER)
        for arm in arms
        if arm.context and not arm.from_paper and (arm.name, NO_PEER) not in pairs
    ]
    refuse_taken("contrasts", own, [*PAPER_COMPONENTS, *(net.component for net in nets)])
    contrasts = list(_paper_contrasts(arms))
    for new in declared:
        for old in contrasts:
            if (new.of_arm, new.minus_arm) == (old.of_arm, old.minus_arm):
                raise ValueError(
                    f"[contrasts.{new.component}] is the component {old.component!r} "
                    f"of the {old.context} context under another name; remove it"
                )
        contrasts.append(new)
    return contrasts + nets


def _paper_contrasts(arms: Sequence[Arm]) -> Iterator[Contrast]:
    for context in get_args(Context):
        sides = {
            arm.family or arm.name: arm.name
            for arm in arms
            if arm.from_paper and arm.context in (context, None)
        }
        for component, (of, minus) in PAPER_COMPONENTS.items():
            if of in sides and minus in sides:
                yield Contrast(component, context, sides[of], sides[minus], from_paper=True)


def _declared(name: str, settings: ContrastSettings, arms: Mapping[str, Arm]) -> Contrast:
    for arm in (settings.of, settings.minus):
        if arm not in arms:
            near = get_close_matches(arm, arms, n=1)
            advice = f"Did you mean {near[0]!r}? " if near else ""
            raise ValueError(
                f"[contrasts.{name}] names the unknown arm {arm!r}. {advice}The arms are: {', '.join(arms)}"
            )
    context = arms[settings.of].context or arms[settings.minus].context
    if context is None or settings.of == settings.minus:
        raise ValueError(f"[contrasts.{name}] needs two different arms, of which at least one shows a block")
    return Contrast(name, context, settings.of, settings.minus)
