"""What one OpenAI-compatible server takes and does, and the body of a call in its terms."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from generation.calls import Form, Generate, Request, Score, without_system_role
from generation.design.models import ModelSettings

Body = dict[str, object]

RATING_TOKENS = 64  # room for a judge that answers in a sentence
CONSTRAINTS: dict[str, Callable[[Form], object]] = {
    "grammar": lambda form: form.gbnf,
    "regex": lambda form: form.regex,
    "structured_outputs": lambda form: {"regex": form.regex},
    "guided_regex": lambda form: form.regex,
}
_TOKENS_AROUND_A_MESSAGE = 8


class Dialect(Struct, frozen=True):
    """The defaults are OpenAI's API reference. A probe replaces them with what it finds."""

    url: str | None = None  # where it was found; None once it is in doubt
    reported_model: str | None = None
    limit_parameter: str = "max_completion_tokens"
    obeys_limit: bool | None = True  # None if the probe's reply was too short to tell
    hides_cuts: bool = False  # it names a stop at the limit as it names a whole reply's
    takes_seed: bool = True
    takes_top_p: bool = True
    takes_system: bool | None = None  # found out when a variant first needs it
    seeds: Literal["honoured", "ignored", "fixed"] | None = None
    top_logprobs: int = 20  # the most that may be asked for
    probabilities: int = 0  # how many came back
    constraint: str | None = None
    thinks: bool = False
    thinking_room: int = 0
    reports_usage: bool = True
    counts_prompts: bool = False  # its prompt_tokens follow the prompt's length
    template_tokens: int = 0  # at most this many are added to a prompt
    cuts_prompts_to: int | None = None

    def room_to_think(self, settings: ModelSettings) -> int:
        return self.thinking_room or settings.thinking_tokens

    def reply_limit(self, settings: ModelSettings, request: Request) -> int:
        reply = request.max_tokens if isinstance(request, Generate) else RATING_TOKENS
        return reply + self.room_to_think(settings)

    def most_prompt_tokens(self, request: Request) -> int:
        """No tokenizer makes more tokens than there are bytes."""
        if isinstance(request, Generate | Score):
            texts = [message.content for message in request.messages]
        else:
            texts = [text for pair in request.pairs for text in pair]
        return self.template_tokens + sum(len(text.encode()) + _TOKENS_AROUND_A_MESSAGE for text in texts)

    def body(self, settings: ModelSettings, request: Generate | Score) -> Body:
        temperature, seed = (request.temperature, request.seed) if isinstance(request, Generate) else (0.0, 0)
        messages = without_system_role(request.messages) if self.takes_system is False else request.messages
        body: Body = {"model": settings.model, "messages": messages}
        body[self.limit_parameter] = self.reply_limit(settings, request)
        if self.takes_seed:
            body["seed"] = seed
        if settings.reasoning_effort:
            body["reasoning_effort"] = settings.reasoning_effort
        if not settings.reasons:
            body["temperature"] = temperature
            if self.takes_top_p:
                body["top_p"] = 1.0
        if isinstance(request, Score) and self.top_logprobs and settings.logprobs is not False:
            body |= {"logprobs": True, "top_logprobs": self.top_logprobs}
        if isinstance(request, Generate) and request.form and self.constraint:
            body[self.constraint] = CONSTRAINTS[self.constraint](request.form)
        return body
