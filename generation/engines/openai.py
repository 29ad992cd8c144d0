"""Any server that speaks OpenAI's chat completions API."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct, structs

from generation.calls import Failure, Generate, Message, Outcome, Reply, Request, Score
from generation.design.models import ModelSettings
from generation.engines import failures
from generation.engines.base import Deliver, Server
from generation.engines.chat import chat_request
from generation.engines.client import CallError, Client, misnamed
from generation.engines.completions import complete
from generation.engines.cut_prompts import CUT, was_cut
from generation.engines.dialect import Dialect
from generation.engines.scheduling import Job, run_jobs
from generation.engines.slots import SlotJob, run_in_slots
from generation.errors import InputError, RunError

_CONCURRENCY = 16
_GREETING = (Message("user", "Hi"),)


class _Model(Struct):
    id: str
    owned_by: str | None = None


class _Models(Struct):
    data: list[_Model]


class _Properties(Struct):
    total_slots: int


def check(settings: ModelSettings) -> None:
    """Makes no call that is billed."""

    async def reach(url: str) -> None:
        async with Client(settings, url) as client:
            await _refuse_another_model(settings, client)

    assert settings.url
    try:
        asyncio.run(reach(settings.url))
    except CallError as error:
        if error.status != 429 and error.status < 500:  # a busy server is for the retries
            raise misnamed(settings, error) from None


def start(settings: ModelSettings, log_folder: Path, server: Server | None) -> "OpenAiEngine":
    return OpenAiEngine(settings, server)


def model_changed(settings: ModelSettings, before: str | None, now: str | None) -> RunError | None:
    if not (before and now) or before == now:
        return None
    return RunError(
        f"{settings.url} now answers for {settings.model} with {now}, and the study's replies came from "
        f"{before}. Asch does not mix them. Go on once {before} is back, with --retry-failed, or give the "
        "model a new `revision` in study.toml, which makes all its calls again."
    )


class OpenAiEngine:
    def __init__(self, settings: ModelSettings, server: Server | None) -> None:
        assert settings.url
        self._settings, self._url, self._server = settings, settings.url, server
        self._lists_models = True

    @property
    def _dialect(self) -> Dialect:
        return self._server.dialect if self._server else Dialect()

    @cached_property
    def _slots(self) -> int:
        return asyncio.run(_count_slots(self._settings, self._url))

    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        self._lists_models = True
        asyncio.run(self._run(groups, deliver, self._slots))

    def close(self) -> None:
        """Connections last for one `run`, so nothing is held."""

    async def _run(self, groups: Sequence[Sequence[Request]], deliver: Deliver, slots: int) -> None:
        stops: list[Exception] = []

        async def answer(request: Generate | Score) -> None:
            if stops:
                return
            try:
                await self._answer(client, request, deliver)
            except Exception as error:
                stops.append(error)
                await client.wait_for_replies()  # they are billed, and raising cancels them
                raise stops[0] from None

        def slot_job(request: Generate | Score) -> SlotJob:
            limit = self._dialect.reply_limit(self._settings, request)
            return SlotJob(partial(answer, request), _text(request), limit)

        requests = [chat_request(request) for group in groups for request in group]
        # Calls of a token or two end so close together that llama.cpp hands them each other's slots.
        writes = self._dialect.thinks or any(isinstance(request, Generate) for request in requests)
        concurrency = self._settings.concurrency or (slots if writes else min(slots, 1)) or _CONCURRENCY
        async with Client(self._settings, self._url) as client:
            if concurrency <= slots:
                await run_in_slots(map(slot_job, requests), concurrency)
            else:
                await run_jobs((Job(partial(answer, request)) for request in requests), concurrency)

    async def _answer(self, client: Client, request: Generate | Score, deliver: Deliver) -> None:
        outcome = await self._outcome(client, request)
        if isinstance(outcome, Reply) and (
            change := model_changed(self._settings, self._dialect.reported_model, outcome.model)
        ):
            deliver(request, structs.replace(outcome, fault=Failure(failures.OTHER_MODEL, str(change))))
            raise change
        deliver(request, outcome)

    async def _outcome(self, client: Client, request: Generate | Score) -> Outcome:
        reply = await client.call(
            partial(self._send, client, request),
            probe=partial(self._send_aside, client, structs.replace(request, messages=_GREETING)),
            verify=partial(self._verify, client),
        )
        if isinstance(reply, Failure) or reply.fault:
            return reply
        try:
            if await was_cut(
                self._dialect,
                request,
                reply,
                lambda padded: client.retried(partial(self._send_aside, client, padded)),
            ):
                return structs.replace(reply, fault=CUT)
        except CallError as error:  # so it is not known to be whole
            return structs.replace(reply, fault=error.failure)
        return structs.replace(reply, seed_is_fixed=True) if self._dialect.seeds == "fixed" else reply

    async def _send(self, client: Client, request: Generate | Score) -> Reply:
        dialect = self._dialect
        return (await complete(client, dialect, request, dialect.body(self._settings, request))).reply

    async def _send_aside(self, client: Client, request: Generate | Score) -> Reply:
        reply = await self._send(client, request)
        if self._server:
            self._server.record(reply)
        return reply

    async def _verify(self, client: Client) -> None:
        """A list of models that is out of order must not cost a reply that was paid for."""
        if self._lists_models:
            try:
                await client.retried(partial(_refuse_another_model, self._settings, client))
            except CallError:
                self._lists_models = False


def _text(request: Generate | Score) -> bytes:
    return "".join(f"{message.content}\0" for message in request.messages).encode()


async def _count_slots(settings: ModelSettings, url: str) -> int:
    """0 unless it is llama.cpp. Asked in each run, since a restart can change it."""
    with suppress(CallError, InputError):
        async with Client(settings, url) as client:
            models = (await client.send("/models", _Models)).data
        if any(model.owned_by == "llamacpp" for model in models):
            async with Client(settings, url.removesuffix("/v1")) as client:
                # Its router answers for the model that is named.
                properties = await client.send("/props", _Properties, params={"model": settings.model})
            return properties.total_slots
    return 0


async def _refuse_another_model(settings: ModelSettings, client: Client) -> None:
    """A server of one model answers to any name. Among several, an unlisted name may be an alias."""
    try:
        models = (await client.send("/models", _Models)).data
    except InputError:  # a key that is good for chat may be refused here
        return
    except CallError as error:
        if error.failure.reason in (failures.REJECTED, failures.MALFORMED):  # it keeps no list
            return
        raise
    name = settings.model
    if any(model.id in (name, f"{name}:latest", f"models/{name}") for model in models):
        return
    if len(models) == 1 or any(model.owned_by == "sglang" for model in models):
        raise InputError(f"{settings.url} serves {models[0].id}, not {name}. Correct `model` or `url`.")
