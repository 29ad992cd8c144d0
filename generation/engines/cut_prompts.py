"""Noticing that a server dropped part of a prompt, from the tokens that it says it read."""

from collections.abc import Awaitable, Callable

from msgspec import structs

from generation.calls import Failure, Generate, Reply, Score
from generation.engines import failures
from generation.engines.dialect import Dialect

FILLER = " the"  # one token for every tokenizer
_LEAST_PADDING = 16

CUT = Failure(
    failures.TOO_LONG,
    "the server cut the prompt to fit its context. Give it a longer one (for Ollama, "
    "OLLAMA_CONTEXT_LENGTH), then run with --retry-failed",
)


async def was_cut(
    dialect: Dialect,
    request: Generate | Score,
    reply: Reply,
    ask: Callable[[Generate | Score], Awaitable[Reply]],
) -> bool:
    """Where in doubt, asks again with the reply's length in filler: only a prompt that fits grows by it.

    The filler joins the first message, which is the one that a server drops from a long chat.
    """
    if not dialect.counts_prompts or reply.counts_are_bounds:
        return False
    words = sum(len(message.content.split()) for message in request.messages)
    if (
        reply.prompt_tokens + reply.cached_tokens < words / 2
        or reply.prompt_tokens == dialect.cuts_prompts_to
    ):
        return True
    if not _may_be_cut(dialect, request, reply):
        return False
    first, *rest = request.messages
    padding = max(_LEAST_PADDING, reply.completion_tokens)
    padded = (structs.replace(first, content=first.content + FILLER * padding), *rest)
    again = await ask(structs.replace(request, messages=padded))
    return again.prompt_tokens - reply.prompt_tokens < 0.9 * padding


def _may_be_cut(dialect: Dialect, request: Generate | Score, reply: Reply) -> bool:
    kept = dialect.cuts_prompts_to
    if kept is None or dialect.most_prompt_tokens(request) + reply.completion_tokens <= kept:
        return False
    return len(request.messages) > 1 or reply.prompt_tokens + reply.completion_tokens >= kept / 2
