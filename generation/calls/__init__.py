"""What is asked of a model, and what comes back."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType, structs

# Half-precision probabilities can add up to a little more than 1.
MOST_PROBABILITY = 1.02


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: str


def without_system_role(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """For a model that has none, such as Gemma: the system prompt opens the first message."""
    system, *rest = messages
    if system.role != "system":
        return messages
    return (Message("user", f"{system.content}\n\n{rest[0].content}"), *rest[1:])


class Form(Struct, frozen=True):
    """One grammar of a whole reply, in two notations, for a server that can hold a model to it."""

    regex: str
    gbnf: str


class Generate(Struct, frozen=True, tag=True, cache_hash=True):
    """Continue a chat."""

    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0
    # No part of the key, so an engine may ignore it. It must for a model that thinks. UNSET is falsy.
    form: Form | UnsetType = UNSET


class Score(Struct, frozen=True, tag=True, cache_hash=True):
    """Give the probability that the reply begins with each label."""

    messages: tuple[Message, ...]
    labels: tuple[str, ...]


class Entail(Struct, frozen=True, tag=True):
    """Classify each (premise, hypothesis) pair."""

    pairs: tuple[tuple[str, str], ...]


Request = Generate | Score | Entail


def without_form(request: Request) -> Request:
    return structs.replace(request, form=UNSET) if isinstance(request, Generate) and request.form else request


class Failure(Struct, frozen=True):
    """A call that did not complete, or a reply that cannot be read. Never a score."""

    reason: str  # a short phrase from a small set, so that failures can be counted by it
    detail: str = ""
    lasting: bool = False  # the call would fail again, so later runs leave it be


class Reply(Struct, frozen=True, omit_defaults=True):
    """A call that completed, as it came. It may still be unreadable."""

    text: str | None = None
    finish_reason: Literal["stop", "length", "refusal"] = "stop"
    # One for each label of a Score, not renormalised; None where the engine gave only text.
    probabilities: tuple[float, ...] | None = None
    # (entailment, neutral, contradiction) for each pair of an Entail.
    entailment: tuple[tuple[float, float, float], ...] | None = None
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    after_thinking: bool = False  # where the probabilities were taken; otherwise at the first token
    counts_are_bounds: bool = False  # the server gave no counts, so these are the most that they can be
    thinking: str | None = None  # where the server sent it apart from the text
    model: str | None = None  # as the server named it
    seed_is_fixed: bool = False  # this server gives a prompt the same sample whatever the seed
    fault: Failure | None = None  # why it must not be read, although it was billed


Outcome = Reply | Failure
