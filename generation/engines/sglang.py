"""An SGLang server or router, over its native /generate endpoint."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from generation.calls import Failure, Generate, Reply, Request, Score
from generation.design.models import ModelSettings
from generation.engines import failures
from generation.engines.base import Deliver, Server
from generation.engines.chat import ChatEncoder, chat_request
from generation.engines.client import CallError, Client
from generation.engines.hub import current_revision
from generation.engines.rating import Done, Weigh, Write, next_step, rating_steps
from generation.engines.scheduling import Job, run_jobs
from generation.engines.sglang_server import ManagedServer, launch_command
from generation.errors import InputError, RunError

_COMMIT = re.compile(r"[0-9a-f]{40}")
# Sent with every call, so that no result depends on a server's or a model's defaults.
_PLAIN_SAMPLING = {
    "top_p": 1.0,
    "top_k": -1,
    "min_p": 0.0,
    "repetition_penalty": 1.0,
    "frequency_penalty": 0.0,
    "presence_penalty": 0.0,
}


class _ModelInfo(Struct):
    model_path: str
    served_model_name: str | None = None


class _ServerInfo(Struct):
    revision: str | UnsetType | None = UNSET  # a router does not say
    allow_auto_truncate: bool = False
    dp_size: int = 1
    max_total_num_tokens: int = 65536
    max_req_input_len: int = 2**31


class _Finish(Struct):
    type: str
    message: str | None = None
    matched: Any = None


class _Meta(Struct):
    finish_reason: _Finish
    prompt_tokens: int
    completion_tokens: int = 0
    cached_tokens: int = 0
    output_token_ids_logprobs: list[list[tuple[float | None, int, Any]]] | None = None


class _Generation(Struct):
    meta_info: _Meta
    text: str | None = None
    output_ids: list[int] = []


def check(settings: ModelSettings) -> None:
    async def reach(url: str) -> None:
        async with Client(settings, url) as client:
            await _verify(client, settings)

    if settings.url is None:
        launch_command()
    else:
        try:
            asyncio.run(reach(settings.url))
        except CallError as error:
            raise InputError(
                f"No SGLang server answers at {settings.url}: {error}. Start one and wait until it is "
                "ready, or correct `url`, which has no /v1 at its end."
            ) from None
    ChatEncoder(settings)


def start(settings: ModelSettings, log_folder: Path, server: Server | None) -> "SglangEngine":
    return SglangEngine(settings, log_folder)


class SglangEngine:
    def __init__(self, settings: ModelSettings, log_folder: Path) -> None:
        self._settings, self._encoder = settings, ChatEncoder(settings)
        self._server: ManagedServer | None = None
        if settings.url:
            self._url = settings.url
        else:
            self._server = ManagedServer(settings, log_folder)
            self._url = self._server.url

    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        try:
            asyncio.run(self._run(groups, deliver))
        except RunError:
            if self._server:
                self._server.raise_if_ended()
            raise

    def close(self) -> None:
        if self._server:
            self._server.stop()

    async def _run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        async def take(step: Weigh | Write, group: int, sampling: dict[str, object]) -> Done | Failure:
            def send(prompt: Sequence[int]) -> Any:
                body = self._body(step._replace(prompt=prompt), sampling)
                if server.dp_size > 1:  # round robin would scatter a question's prefix over the ranks
                    body["routed_dp_rank"] = group % server.dp_size
                # A router's `manual` policy keeps the calls of one key on one worker.
                return client.send("/generate", _Generation, body, headers={"X-SMG-Routing-Key": str(group)})

            reply = await client.call(partial(send, step.prompt), lambda: send(step.prompt[-4:]), verify)
            return reply if isinstance(reply, Failure) else self._read(step, reply)

        async def answer(request: Generate | Score, tokens: list[int], group: int) -> None:
            if isinstance(request, Generate):
                done = await take(Write(tokens, request.max_tokens), group, self._sampling(request))
                deliver(request, done if isinstance(done, Failure) else done.reply)
                return
            steps = rating_steps(self._encoder, request, tokens, server.max_req_input_len)
            step = next_step(steps, None)
            while isinstance(step, Weigh | Write):
                step = next_step(steps, await take(step, group, {"temperature": 0.0}))
            deliver(request, step)

        def jobs() -> Iterator[Job]:
            for number, group in enumerate(groups):
                prompts = [(self._encoder.tokens(request), chat_request(request)) for request in group]
                for tokens, request in sorted(prompts, key=lambda prompt: prompt[0]):
                    yield Job(partial(answer, request, tokens, number), tokens)

        async with Client(self._settings, self._url) as client:
            verify = partial(_verify, client, self._settings)
            try:
                server = await client.retried(verify)
            except CallError as error:
                raise RunError(f"No SGLang server answers at {self._url}: {error}.") from None
            # More calls than the cache has room for would evict the prefixes that they share.
            fitting = min(256, max(8, server.max_total_num_tokens // 1024)) * server.dp_size
            await run_jobs(jobs(), self._settings.concurrency or fitting)

    def _sampling(self, request: Generate) -> dict[str, object]:
        sampling: dict[str, object] = {"temperature": request.temperature, "sampling_seed": request.seed}
        if request.form and not self._encoder.may_think:  # a grammar bars the special tokens of thinking
            sampling["regex"] = request.form.regex
        return sampling

    def _body(self, step: Weigh | Write, sampling: dict[str, object]) -> dict[str, object]:
        if isinstance(step, Weigh):
            # With logprob_start_len the server would bypass its prefix cache.
            return {
                "input_ids": step.prompt,
                "sampling_params": {"max_new_tokens": 0, "temperature": 1.0, **_PLAIN_SAMPLING},
                "return_logprob": True,
                "token_ids_logprob": step.candidates,
            }
        stops = sorted(self._encoder.stop_tokens)
        limits = {"max_new_tokens": step.max_tokens, "stop_token_ids": stops, "skip_special_tokens": True}
        return {"input_ids": step.prompt, "sampling_params": sampling | limits | _PLAIN_SAMPLING}

    def _read(self, step: Weigh | Write, generation: _Generation) -> Done | Failure:
        sent = len(step.prompt)
        meta, finish = generation.meta_info, generation.meta_info.finish_reason
        if finish.type not in ("stop", "length"):
            return Failure(failures.ABORTED, finish.message or finish.type)
        if finish.matched == "NaN happened":  # which SGLang reports as an ordinary stop
            return failures.NOT_PROBABILITIES
        if meta.prompt_tokens < sent:
            return failures.too_long(sent, meta.prompt_tokens)
        reply = partial(
            Reply,
            prompt_tokens=sent,
            cached_tokens=meta.cached_tokens,
            completion_tokens=meta.completion_tokens,
        )
        if isinstance(step, Write):
            text, tokens = generation.text or "", generation.output_ids
            if self._encoder.may_think:  # the server's text lacks the marks that are special tokens
                text = self._encoder.reply_text(tokens)
            return Done(reply(text, "length" if finish.type == "length" else "stop"), tokens)
        labels = step.candidates
        logprobs = {token: logprob for logprob, token, _ in (meta.output_token_ids_logprobs or [[]])[0]}
        if logprobs.keys() != set(labels):
            return Failure(failures.MALFORMED, "the labels' log-probabilities are missing")
        probabilities = tuple(failures.probability(logprobs[token]) for token in labels)
        if not failures.are_probabilities(probabilities):
            return failures.NOT_PROBABILITIES
        return Done(reply(probabilities=probabilities))


async def _verify(client: Client, settings: ModelSettings) -> _ServerInfo:
    """SGLang answers with whatever model it holds, so ask which one that is."""
    model: _ModelInfo = await _describe(client, "model_info", _ModelInfo)
    if settings.model not in (model.model_path.rstrip("/"), model.served_model_name):
        raise InputError(
            f"{client.url} serves {model.model_path}, not {settings.model}. Correct `model` or `url`. "
            f"If these are the same weights, start the server with --served-model-name {settings.model}."
        )
    server: _ServerInfo = await _describe(client, "server_info", _ServerInfo)
    if server.revision is not UNSET and _is_other_revision(settings, model, server.revision):
        raise InputError(
            f"{client.url} serves revision {server.revision or 'main'} of {settings.model}, but the study "
            f"uses {settings.revision}. Restart the server with --revision {settings.revision}, "
            "or set `revision` in study.toml to the server's."
        )
    if server.allow_auto_truncate:
        raise InputError(f"{client.url} would cut long prompts. Start it without --allow-auto-truncate.")
    return server


def _is_other_revision(settings: ModelSettings, model: _ModelInfo, served: str | None) -> bool:
    if not _COMMIT.fullmatch(settings.revision or "") or (not served and model.model_path != settings.model):
        return False  # a folder, on either side, has no revision to compare
    if not _COMMIT.fullmatch(served or ""):
        served = _commit_of(settings.model, served)
    return served not in (settings.revision, None)


@cache
def _commit_of(model: str, branch: str | None) -> str | None:
    """Asked once, so that an edit on the hub does not stop a run. None where the hub cannot say."""
    try:
        return current_revision(ModelSettings(engine="sglang", model=model, revision=branch))
    except InputError:
        return None


async def _describe(client: Client, name: str, shape: type) -> Any:
    try:
        return await client.send(f"/{name}", shape)
    except CallError as error:
        if error.status != 404:
            raise
        return await client.send(f"/get_{name}", shape)  # sglang-router 0.3 has only the older names
