"""Stored ratings that a thinking judge gave at the first token of its thinking, and so must give again."""

from collections.abc import Mapping
from functools import cache

from generation.calls import Outcome, Reply
from generation.design.models import ModelSettings
from generation.errors import InputError
from generation.replies.labels import MIN_MASS


def without_stale(model: ModelSettings, stored: Mapping[str, Outcome]) -> Mapping[str, Outcome]:
    """These replies have no text to fall back on, and only the model's template shows that it thinks."""
    if not (model.can.follow_prompts and model.can.encoder):
        return stored
    return {key: outcome for key, outcome in stored.items() if not _is_stale(model, outcome)}


def _is_stale(model: ModelSettings, outcome: Outcome) -> bool:
    if not isinstance(outcome, Reply) or outcome.probabilities is None or outcome.after_thinking:
        return False
    always, may = _thinks(model)
    return always or (may and sum(outcome.probabilities) < MIN_MASS)


@cache
def _thinks(model: ModelSettings) -> tuple[bool, bool]:
    from generation.engines.chat import ChatEncoder

    try:
        encoder = ChatEncoder(model)
    except InputError:  # a study must still open where its model is not to be had
        return False, False
    return bool(encoder.reply_opening), encoder.may_think
