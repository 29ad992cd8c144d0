"""HTTP calls to a model server: one pace, bounded retries, and a quick stop when no call can succeed."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from generation.calls import Failure
from generation.design.models import ModelSettings
from generation.engines import failures, pacing
from generation.engines.http_habits import address_of, key_headers, real_status
from generation.engines.redaction import without_key
from generation.errors import InputError, RunError

FIRST_WAIT, LONGEST_WAIT = 0.5, 120.0  # seconds
_RETRIES, _TIMEOUT, _PROBE_TIMEOUT = 6, 300.0, 60.0
_SECONDS_TO_NOTICE = 0.02
_TRANSIENT = {failures.SERVER_ERROR, failures.CONNECTION}
_WAITED_OUT = {failures.RATE_LIMITED, failures.TIMEOUT}  # each attempt takes minutes
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum allowed length|too long", re.IGNORECASE)
_OVER_ANY_WINDOW = re.compile(r"request too large", re.IGNORECASE)  # more tokens than a minute allows
_NO_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|credit balance")


class CallError(Exception):
    def __init__(self, reason: str, detail: str, status: int = 0, retry_after: float = 0.0) -> None:
        super().__init__(detail)
        self.failure, self.status, self.retry_after = Failure(reason, detail), status, retry_after


def api_key(settings: ModelSettings) -> str | None:
    if settings.api_key_env is None:
        return None
    key = os.environ.get(settings.api_key_env, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        # Anything not in capitals may be the key itself, pasted by mistake.
        variable = settings.api_key_env if settings.api_key_env.isupper() else "that api_key_env names"
        raise InputError(f"Set the variable {variable} to the API key for {settings.model}.")
    return key


def unreachable(settings: ModelSettings, url: str | None, failure: Failure) -> RunError:
    return RunError(
        f"No call to {settings.model} at {url} succeeds ({failure.reason}: {failure.detail}). "
        "Mend that and run again: the replies so far are saved."
    )


def misnamed(settings: ModelSettings, error: CallError | None) -> InputError:
    return InputError(
        f"Cannot use {settings.model} at {settings.url}: {error}. "
        "Check `model` and `url`, which usually ends in /v1."
    )


class Client:
    """The connections to one server, for one event loop."""

    def __init__(self, settings: ModelSettings, url: str) -> None:
        self.url, self._settings, self._key = url, settings, api_key(settings)
        self._timeout = settings.timeout or _TIMEOUT
        self._retries = _RETRIES if settings.retries is None else settings.retries
        self._last_success = self._last_interruption = self._last_verified = 0.0
        self._probing, self._verifying = asyncio.Lock(), asyncio.Lock()
        self._pace, self._in_flight = pacing.Pace(), 0

    async def __aenter__(self) -> Self:
        address = urlsplit(self.url)
        direct = address.hostname in ("127.0.0.1", "localhost", "::1") or proxy_bypass(address.netloc)
        self._session = aiohttp.ClientSession(
            # SGLang closes a connection that is idle for 5 s, so ours expire sooner.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=3),
            headers={"Content-Type": "application/json"} | key_headers(self.url, self._key),
            timeout=aiohttp.ClientTimeout(total=self._timeout, sock_connect=10),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=None if direct else getproxies().get(address.scheme),
        )
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._session.close()

    async def send(self, path: str, shape: Any, body: object = None, **options: Any) -> Any:
        """A POST of the body, or else a GET, which waits out a rate limit. Decodes the reply as `shape`."""
        again = False
        while True:
            sent = await self._pace.turn()
            self._in_flight += 1
            try:
                reply = await self._exchange(path, shape, body, **options)
            except CallError as error:
                limited = error.failure.reason == failures.RATE_LIMITED
                if not (limited and self._pace.refused(sent, error.retry_after, again=again)):
                    raise
                again = True
            else:
                if body is not None:  # a list of models is not under the same limit
                    self._pace.accepted(sent)
                return reply
            finally:
                self._in_flight -= 1

    async def wait_for_replies(self) -> None:
        """Until no call is on the wire. One that is waiting to be sent again has cost nothing."""
        while self._in_flight:
            await asyncio.sleep(_SECONDS_TO_NOTICE)

    async def _exchange(self, path: str, shape: Any, body: object, **options: Any) -> Any:
        method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        if body is None:
            options["timeout"] = aiohttp.ClientTimeout(
                total=min(self._timeout, _PROBE_TIMEOUT), sock_connect=10
            )
        try:
            # A redirect could carry the key and the prompts to a host that the study never named.
            async with self._session.request(
                method, address_of(self.url, path), data=data, allow_redirects=False, **options
            ) as response:
                content = await response.read()
        except aiohttp.ClientError as error:
            raise CallError(failures.CONNECTION, self.safe(str(error))) from None
        except TimeoutError:
            raise CallError(failures.TIMEOUT, "the server did not reply in time") from None
        if (status := real_status(response.status, content)) != 200:
            raise self._error(status, response, content.decode(errors="replace"))
        try:
            return content if shape is bytes else msgspec.json.decode(content, type=shape)
        except ValueError as error:
            raise CallError(failures.MALFORMED, self.safe(str(error))) from None

    async def call(
        self,
        send: Callable[[], Awaitable[Any]],
        probe: Callable[[], Awaitable[object]],
        verify: Callable[[], Awaitable[object]],
    ) -> Any:
        """What `send` returns, or a Failure that is the call's own. A broken server stops the run.

        `probe` makes the smallest call of the same kind, to tell a bad call from a bad server.
        `verify` raises if the server holds another model, which a restart can bring about.
        """

        async def attempt() -> Any:
            try:
                reply = await send()
            except CallError as error:
                if error.failure.reason in (failures.CONNECTION, failures.SERVER_ERROR):
                    self._last_interruption = time.monotonic()
                raise
            async with self._verifying:
                if self._last_interruption > self._last_verified:
                    began = time.monotonic()
                    await verify()
                    self._last_verified = began
            self._last_success = time.monotonic()
            return reply

        started = time.monotonic()
        try:
            return await self.retried(attempt)
        except CallError as error:
            last = error
        if last.failure.reason in _TRANSIENT | _WAITED_OUT:
            # The server may have been down for every attempt, so the last one follows a sign of life.
            await self._stop_if_hopeless(probe, time.monotonic(), last.failure)
            try:
                return await attempt()
            except CallError as error:
                last = error
        if last.failure.reason != failures.TOO_LONG:
            about_the_call = last.status in (400, 422)
            await self._stop_if_hopeless(probe, started if about_the_call else time.monotonic(), last.failure)
        return last.failure

    async def retried(self, attempt: Callable[[], Awaitable[Any]]) -> Any:
        """Tenacity costs a fifth of a call's processor time, so it takes over only at the first error."""
        try:
            return await attempt()
        except CallError as error:
            unseen = [error]

        async def again() -> Any:
            if unseen:
                raise unseen.pop()
            return await attempt()

        spent = stop_after_attempt(self._retries + 1)
        return await AsyncRetrying(retry=_IF_TRANSIENT, stop=spent, wait=_wait, reraise=True)(again)

    async def _stop_if_hopeless(
        self, probe: Callable[[], Awaitable[object]], since: float, failure: Failure
    ) -> None:
        async with self._probing:
            if self._last_success > since:
                return
            try:
                await self.retried(probe)
            except CallError:
                raise unreachable(self._settings, self.url, failure) from None
            self._last_success = time.monotonic()

    def _error(self, status: int, response: aiohttp.ClientResponse, text: str) -> Exception:
        model = self._settings.model
        # The body stands whole, as servers put the message in at least four different places.
        detail = f"HTTP {status} {self.safe(text)}".strip()
        if status == 401:  # its body may quote part of the key
            remedy = (
                f"Check {self._settings.api_key_env}" if self._key else "Name its variable in api_key_env"
            )
            return InputError(f"{self.url} wants a valid API key for {model} (HTTP 401). {remedy}.")
        if status == 402 or (status in (400, 429) and _NO_QUOTA.search(text)):
            return RunError(f"The quota for {model} at {self.url} is spent. Add credit and run again.")
        if 300 <= status < 400:
            return InputError(f"{self.url} redirects (HTTP {status}). Give the final address as `url`.")
        if status == 429 and _OVER_ANY_WINDOW.search(text):
            return CallError(failures.TOO_LONG, detail, status)
        wait = pacing.asked_wait(response.headers)
        if status == 429 and wait > pacing.PATIENCE:
            return RunError(
                f"The quota for {model} at {self.url} is spent for the next {wait / 60:,.0f} minutes. "
                "Run again then: the replies so far are saved."
            )
        if status in (408, 429) or status >= 500:
            reason = failures.RATE_LIMITED if status == 429 else failures.SERVER_ERROR
            return CallError(reason, detail, status, wait)
        too_long = status == 413 or _TOO_LONG.search(text)
        return CallError(failures.TOO_LONG if too_long else failures.REJECTED, detail, status)

    def safe(self, text: str) -> str:
        text = " ".join(text.split())[:4000]
        return (without_key(text, self._key) if self._key else text)[:400]


_IF_TRANSIENT = retry_if_exception(lambda e: isinstance(e, CallError) and e.failure.reason in _TRANSIENT)


def _raised(state: RetryCallState) -> CallError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, CallError)
    return error


def _wait(state: RetryCallState) -> float:
    backoff = wait_exponential(multiplier=FIRST_WAIT)(state)
    return min(LONGEST_WAIT, max(backoff, _raised(state).retry_after)) + wait_random(0, backoff / 4)(state)
