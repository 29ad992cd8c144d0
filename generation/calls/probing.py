"""A study's OpenAI-compatible servers: each is probed once, within the budget, and the result is stored."""

import asyncio
from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import structs

from generation.calls import Generate, Reply, Request, Score
from generation.calls.budget import Budget, call_cost, token_cost
from generation.calls.runner import Replies
from generation.calls.stored_dialects import RESULT_STAGE, dialect_key, stored_dialect
from generation.calls.tasks import Step
from generation.design.models import ModelSettings
from generation.engines.client import Client
from generation.engines.completions import Completion, complete
from generation.engines.dialect import RATING_TOKENS, Body, Dialect
from generation.engines.openai import model_changed
from generation.engines.probe import Probe, takes_system, tokens_read

CALL_STAGE = "probe"
_SMALLEST_PAID_CONTEXT = 2048  # tokens: no money is spent to prove that a server reads so few


class ProbedServer:
    def __init__(
        self, name: str, model: ModelSettings, replies: Replies, budget: Budget, again: bool
    ) -> None:
        """Probes unless the store has the result for this address."""
        self._name, self._model, self._replies, self._budget = name, model, replies, budget
        # Proven anew in each run, since a restart can shorten a server's context.
        self._reads: float = _SMALLEST_PAID_CONTEXT if token_cost(model, 1, 1) else 0
        stored = stored_dialect(model, replies)
        if stored and stored.url == model.url and not again:
            self.dialect = stored
            return
        found = Probe(model, self._ask).run()
        before = stored.reported_model if stored else None
        if error := model_changed(model, before, found.reported_model):
            raise error
        self._keep(structs.replace(found, reported_model=before or found.reported_model))

    def expect(self, requests: Sequence[Request]) -> None:
        roles = (request.messages[0].role for request in requests if isinstance(request, Generate))
        if self.dialect.takes_system is None and "system" in roles:
            self._keep(
                structs.replace(self.dialect, takes_system=takes_system(self._model, self.dialect, self._ask))
            )
        if not (requests and self.dialect.counts_prompts):
            return
        needed = max(
            self.dialect.most_prompt_tokens(request) + getattr(request, "max_tokens", RATING_TOKENS)
            for request in requests
        )
        if needed > self._reads:
            sent = needed * 5 // 4  # so that a slightly longer prompt needs no new proof
            read = tokens_read(self._model, self.dialect, self._ask, sent)
            cuts_to = read if read is not None and read < sent else None
            self._reads = sent if read and not cuts_to else float("inf")
            known = self.dialect.cuts_prompts_to
            if cuts_to != known and (cuts_to or sent > (known or 0)):
                self._keep(structs.replace(self.dialect, cuts_prompts_to=cuts_to))

    def record(self, reply: Reply) -> None:
        cost = call_cost(self._model, reply)
        self._replies.save(CALL_STAGE, Step(CALL_STAGE, self._name), reply, cost)
        self._budget.spend(cost)

    def doubt(self) -> None:
        """The server may have changed, so the next run probes it again."""
        self._keep(structs.replace(self.dialect, url=None))

    def _keep(self, dialect: Dialect) -> None:
        self.dialect = dialect
        result = Reply(msgspec.json.encode(dialect).decode())
        self._replies.save(dialect_key(self._model), Step(RESULT_STAGE, self._name), result, 0.0)

    def _ask(self, dialect: Dialect, request: Generate | Score, body: Body) -> Completion:
        async def send(url: str) -> Completion:
            async with Client(self._model, url) as client:
                return await client.retried(partial(complete, client, dialect, request, body))

        limit = body[dialect.limit_parameter]
        assert self._model.url and isinstance(limit, int)
        with self._budget.room_for(token_cost(self._model, dialect.most_prompt_tokens(request), limit)):
            completion = asyncio.run(send(self._model.url))
            self.record(completion.reply)
        return completion
