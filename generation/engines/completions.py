"""A chat completion, in any of the shapes that servers give it, read as a Reply."""

import json
import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct, structs

from generation.calls import Failure, Generate, Reply, Score
from generation.engines import failures
from generation.engines.client import CallError, Client
from generation.engines.dialect import Body, Dialect
from generation.engines.label_tokens import Token, label_probabilities
from generation.replies.thinking import answer_start

# Any other name is a failure, since it may stand for a cut.
_WHOLE = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete"}
_CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
_REFUSED = {"content_filter", "refusal", "safety"}
# In JSON: a backslash, a whole surrogate pair, or half of one, as where a limit cuts an emoji in two.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


class _Part(Struct):
    type: str = "text"
    text: str | None = None


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: Any = None


class _Logprobs(Struct):
    content: list[Token] | None = None


class _Choice(Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None
    logprobs: Any = None
    error: Any = None


class _Details(Struct):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class Completion(Struct):
    reply: Reply
    thought: bool
    tokens: list[Token]


async def complete(client: Client, dialect: Dialect, request: Generate | Score, body: Body) -> Completion:
    """One attempt. Whatever may have been billed comes back as a reply, with a fault if it is of no use."""
    content = _whole_characters(await client.send("/chat/completions", bytes, body))
    try:
        payload = json.loads(content)  # unlike msgspec, it reads the NaN and -Infinity that servers write
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict) or not (payload.get("choices") or payload.get("usage")):
        raise CallError(failures.MALFORMED, client.safe(content))
    completion = _read(payload, dialect, request, client.safe)
    reply, limit = completion.reply, body[dialect.limit_parameter]
    assert isinstance(limit, int)
    if reply.counts_are_bounds:
        completion.reply = _with_bounds(reply, dialect, request, limit)
    elif dialect.hides_cuts and reply.finish_reason == "stop" and reply.completion_tokens >= limit:
        completion.reply = structs.replace(reply, finish_reason="length")
    return completion


def _whole_characters(content: bytes) -> str:
    text = content.decode("utf-8-sig", errors="replace")
    return _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)


def _read(
    payload: dict[str, Any], dialect: Dialect, request: Generate | Score, safe: Callable[[str], str]
) -> Completion:
    usage = _if_valid(payload.get("usage"), _Usage) or _Usage()
    (choice,) = _if_valid(payload.get("choices"), tuple[_Choice]) or (None,)
    message = choice.message if choice else _Message()
    text, thinking = _text(message), _thinking(message)
    ending = ((choice and choice.finish_reason) or "").lower()
    refused = bool(message.refusal) or ending in _REFUSED

    prompt, stated = usage.prompt_tokens or 0, usage.completion_tokens or 0
    hidden = (usage.completion_tokens_details or _Details()).reasoning_tokens or 0
    # Some servers bill thinking that shows in the total alone.
    written = max(stated, hidden, (usage.total_tokens or 0) - prompt)
    has_parts = isinstance(message.content, list) and any(part.type == "thinking" for part in message.content)
    thought = bool(thinking or has_parts or hidden or written > stated > 0) or answer_start(text or "") != 0

    tokens = (_if_valid(choice and choice.logprobs, _Logprobs) or _Logprobs()).content or []
    probabilities, fault = None, None
    if error := payload.get("error") or (choice and choice.error):
        fault = Failure(failures.ABORTED, safe(json.dumps(error)))
    elif choice is None:
        fault = Failure(failures.MALFORMED, safe(json.dumps(payload.get("choices"))))
    elif not refused and ending not in _WHOLE | _CUT_OFF:
        fault = Failure(failures.ABORTED, safe(f"the reply ended with {choice.finish_reason!r}"))
    elif dialect.thinks and text and not thought and ending in _CUT_OFF:
        fault = Failure("unclosed thinking", "the reply was cut off before any mark ended its thinking")
    elif isinstance(request, Score) and text and not refused:
        probabilities = label_probabilities(request.labels, tokens, text, thinking, thought)
        if probabilities and not failures.are_probabilities(probabilities):
            probabilities, fault = None, failures.NOT_PROBABILITIES
    model = payload.get("model")
    reply = Reply(
        text=message.refusal or text,
        finish_reason="refusal" if refused else "length" if ending in _CUT_OFF else "stop",
        probabilities=probabilities,
        prompt_tokens=prompt,
        cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
        completion_tokens=written,
        counts_are_bounds=prompt <= 0 or (written <= 0 and bool(text or thinking)),
        after_thinking=probabilities is not None,
        thinking=thinking,
        model=safe(model) or None if isinstance(model, str) else None,
        fault=fault,
    )
    return Completion(reply, thought, tokens)


def _with_bounds(reply: Reply, dialect: Dialect, request: Generate | Score, limit: int) -> Reply:
    """Where a server counts nothing, the most that it can have counted, so that max_cost still holds."""
    written = len(f"{reply.thinking or ''}{reply.text or ''}".encode()) + 1
    if dialect.thinks and not reply.thinking and answer_start(reply.text or "") == 0:
        written = max(written, limit)  # its thinking is out of sight
    return structs.replace(
        reply,
        prompt_tokens=reply.prompt_tokens if reply.prompt_tokens > 0 else dialect.most_prompt_tokens(request),
        completion_tokens=min(written, limit) if dialect.obeys_limit else written,
    )


def _text(message: _Message) -> str | None:
    if isinstance(message.content, list):
        return "".join(part.text or "" for part in message.content if part.type in ("text", "output_text"))
    return message.content


def _thinking(message: _Message) -> str | None:
    thinking = message.reasoning_content or message.reasoning
    return thinking if isinstance(thinking, str) and thinking.strip() else None


def _if_valid(value: object, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape) if value else None
    except msgspec.ValidationError:
        return None
