"""Any server that speaks OpenAI's chat completions API."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from generation.calls import Failure, Generate, Message, Outcome, Reply, Request, Score
from generation.engines import failures
from generation.engines.base import Deliver
from generation.engines.chat import chat_request
from generation.engines.client import CallError, Client
from generation.engines.scheduling import Job, run_jobs
from generation.errors import InputError
from generation.models import ModelSettings

_CONCURRENCY = 16
_RATING_TOKENS = 64  # room for a judge that answers in a sentence
_GREETING = (Message("user", "Hi"),)


class _Token(Struct):
    token: str
    logprob: float | None
    top_logprobs: list["_Token"] | None = None


class _Logprobs(Struct):
    content: list[_Token] | None = None


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _PromptDetails(Struct):
    cached_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _PromptDetails | None = None


class _Completion(Struct):
    choices: tuple[_Choice]
    usage: _Usage | None = None


class _Model(Struct):
    id: str
    owned_by: str | None = None


class _Models(Struct):
    data: list[_Model]


def check(settings: ModelSettings) -> None:
    asyncio.run(OpenAiEngine(settings).check())


def start(settings: ModelSettings, log_folder: Path) -> "OpenAiEngine":
    check(settings)
    return OpenAiEngine(settings)


def most_reply_tokens(settings: ModelSettings, request: Request) -> int:
    """The limit sent with a call, and so the most output that it can be billed for."""
    reply = request.max_tokens if isinstance(request, Generate) else _RATING_TOKENS
    return reply + settings.thinking_tokens


class OpenAiEngine:
    def __init__(self, settings: ModelSettings) -> None:
        assert settings.url
        self._settings, self._url = settings, settings.url
        self._logprobs = settings.logprobs is not False and not settings.reasons
        self._logprobs_optional = settings.logprobs is None
        self._lists_models = True

    async def check(self) -> None:
        async with Client(self._settings, self._url) as client:
            try:
                if not await self._is_listed(client):  # it may be an alias, so ask the model itself
                    await self._send(client, Generate(_GREETING, 16))
            except CallError as error:
                if error.status != 429 and error.status < 500:  # a busy server is for the retries
                    raise InputError(
                        f"Cannot use {self._settings.model} at {self._url}: {error}. "
                        "Check `model` and `url`, which usually ends in /v1."
                    ) from None

    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        self._lists_models = True
        asyncio.run(self._run(groups, deliver))

    def close(self) -> None:
        """Connections last for one `run`, so nothing is held."""

    async def _run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        async def answer(request: Generate | Score) -> None:
            completion = await client.call(
                partial(self._send, client, request),
                probe=lambda: self._send(client, structs.replace(request, messages=_GREETING)),
                verify=partial(self._verify, client),
            )
            deliver(request, completion if isinstance(completion, Failure) else _read(request, completion))

        async with Client(self._settings, self._url) as client:
            jobs = (Job(partial(answer, chat_request(request))) for group in groups for request in group)
            await run_jobs(jobs, self._settings.concurrency or _CONCURRENCY)

    async def _verify(self, client: Client) -> None:
        """A list of models that is out of order must not cost a reply that was paid for."""
        if self._lists_models:
            try:
                await client.retried(partial(self._is_listed, client))
            except CallError:
                self._lists_models = False

    async def _is_listed(self, client: Client) -> bool:
        try:
            models = (await client.send("/models", _Models)).data
        except CallError as error:
            if error.failure.reason in (failures.REJECTED, failures.MALFORMED):  # it keeps no list
                return False
            raise
        name = self._settings.model
        if any(model.id in (name, f"{name}:latest", f"models/{name}") for model in models):
            return True
        # A server of one model answers to any name.
        if len(models) == 1 or any(model.owned_by == "sglang" for model in models):
            raise InputError(f"{self._url} serves {models[0].id}, not {name}. Correct `model` or `url`.")
        return False

    async def _send(self, client: Client, request: Generate | Score) -> _Completion:
        body = self._body(request)
        if not (isinstance(request, Score) and self._logprobs):
            return await self._post(client, body)
        try:
            completion = await self._post(client, body | {"logprobs": True, "top_logprobs": 20})
        except CallError as error:
            about_them = error.failure.reason == failures.REJECTED and "logprobs" in str(error).lower()
            if not (about_them and self._logprobs_optional):
                raise
            completion = await self._post(client, body)
            # So the parameter was the cause, unless another call has succeeded with it meanwhile.
            self._logprobs = not self._logprobs_optional
            return completion
        self._logprobs, self._logprobs_optional = True, False
        return completion

    async def _post(self, client: Client, body: dict[str, object]) -> _Completion:
        try:
            return await client.send("/chat/completions", _Completion, body)
        except CallError as error:
            detail = str(error).lower() if error.failure.reason == failures.REJECTED else ""
            if "unsupported" in detail and ("temperature" in detail or "top_p" in detail):
                raise InputError(
                    f"{self._settings.model} takes no temperature, as is usual for a reasoning model. "
                    f"Set its reasoning_effort in study.toml. The server said: {error}"
                ) from None
            raise

    def _body(self, request: Generate | Score) -> dict[str, object]:
        settings = self._settings
        temperature, seed = (request.temperature, request.seed) if isinstance(request, Generate) else (0.0, 0)
        body: dict[str, object] = {"model": settings.model, "messages": request.messages, "seed": seed}
        body["max_completion_tokens"] = most_reply_tokens(settings, request)
        if settings.reasoning_effort:
            body["reasoning_effort"] = settings.reasoning_effort
        if not settings.reasons:
            body |= {"temperature": temperature, "top_p": 1.0}
        return body


def _read(request: Generate | Score, completion: _Completion) -> Outcome:
    (choice,), usage = completion.choices, completion.usage or _Usage()
    refused = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
    if not refused and choice.finish_reason not in ("stop", "length", "eos"):
        return Failure(failures.ABORTED, f"the reply ended with {choice.finish_reason!r}")
    probabilities = None
    if isinstance(request, Score) and choice.message.content and choice.logprobs and not refused:
        probabilities = _label_probabilities(request.labels, choice.logprobs.content or [])
        if probabilities and not failures.are_probabilities(probabilities):
            return failures.NOT_PROBABILITIES
    return Reply(
        text=choice.message.refusal or choice.message.content,
        finish_reason="refusal" if refused else "length" if choice.finish_reason == "length" else "stop",
        probabilities=probabilities,
        prompt_tokens=usage.prompt_tokens,
        cached_tokens=(usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0,
        completion_tokens=usage.completion_tokens,
    )


def _label_probabilities(labels: tuple[str, ...], tokens: list[_Token]) -> tuple[float, ...] | None:
    """At the first token that is not white space. "4" and " 4" are the same label."""
    first = next((token for token in tokens if token.token.strip()), None)
    if first is None or not first.top_logprobs or first.token == "<think>":
        return None
    totals = dict.fromkeys(labels, 0.0)
    for option in first.top_logprobs:
        if option.token.strip() in totals:
            totals[option.token.strip()] += failures.probability(option.logprob)
    return tuple(totals.values())
