"""A few small calls that find out what a server takes and does."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import structs

from generation.calls import Form, Generate, Message, Score
from generation.design.models import ROOM_TO_THINK, ModelSettings
from generation.engines import failures
from generation.engines.client import CallError, misnamed, unreachable
from generation.engines.completions import Completion
from generation.engines.cut_prompts import FILLER
from generation.engines.dialect import CONSTRAINTS, RATING_TOKENS, Body, Dialect
from generation.errors import InputError, RunError

Ask = Callable[[Dialect, Generate | Score, Body], Completion]

PREFACE = "This is a test of the connection. "
_LIMIT, _SLACK = 24, 4
_WORDS_TO_COMPARE = 8  # fewer may be the same by chance
_TOKENS_TO_END_THINKING = 1024
_TOP_LOGPROBS = (20, 10, 5)
# Not at temperature 1, which even models that take no other accept.
_STORY = Generate(
    (Message("user", f"{PREFACE}Pick ten unrelated words at random, then use them in a story of 60 words."),),
    _LIMIT,
    temperature=0.99,
    seed=1,
)
_DIGIT = Score((Message("user", f"{PREFACE}Reply with the digit 3 alone."),), ("3",))
_PASSWORD = "zq7"
_ONLY_PASSWORD = Form(regex=_PASSWORD, gbnf=f'root ::= "{_PASSWORD}"')


class Probe:
    """Each parameter is tried, since no two servers word a refusal alike."""

    def __init__(self, settings: ModelSettings, ask: Ask) -> None:
        self._settings, self._ask = settings, ask
        # max_tokens comes first: a server that does not read it refuses it, which costs nothing.
        self._dialect = Dialect(settings.url, limit_parameter="max_tokens", obeys_limit=None, top_logprobs=0)
        self._story_limit = _LIMIT
        self._seen: list[Completion] = []
        self._refusal: CallError | None = None

    def run(self) -> Dialect:
        story = self._find_limit(self._find_parameters())
        self._note(hides_cuts=bool(self._dialect.obeys_limit) and story.reply.finish_reason == "stop")
        self._find_thinking()
        self._find_probabilities()
        self._find_seeds(story)
        self._find_constraint()
        replies = [completion.reply for completion in self._seen]
        faults = [reply.fault for reply in replies if reply.finish_reason == "stop"]
        if faults and all(faults) and (fault := faults[-1]):
            raise RunError(
                f"No reply of {self._settings.model} can be used ({fault.reason}: {fault.detail})."
            )
        counts = {reply.prompt_tokens for reply in replies}
        reports_usage = not any(reply.counts_are_bounds for reply in replies)
        return structs.replace(
            self._dialect,
            reported_model=replies[-1].model,
            reports_usage=reports_usage,
            counts_prompts=reports_usage and len(counts) > 1,
            template_tokens=min(counts) if reports_usage else 0,
        )

    def _find_parameters(self) -> Completion:
        if story := self._tell():
            return story
        self._note(takes_seed=False, takes_top_p=False)
        story = self._tell() or self._tell(limit_parameter="max_completion_tokens")
        if story is None and self._settings.thinking_tokens:  # some refuse a limit with no room to think
            self._story_limit += self._settings.thinking_tokens
            story = self._tell() or self._tell(limit_parameter="max_completion_tokens")
        if story is None:
            raise self._unusable()
        for parameter in ("takes_top_p", "takes_seed"):
            story = self._tell(**{parameter: True}) or story
        return story

    def _find_limit(self, story: Completion) -> Completion:
        self._note(obeys_limit=_kept_to(self._story_limit, story))
        if not self._dialect.obeys_limit and self._dialect.limit_parameter == "max_tokens":
            before = self._dialect
            other = self._tell(limit_parameter="max_completion_tokens")
            if other and _kept_to(self._story_limit, other):
                self._note(obeys_limit=True)
                return other
            self._dialect = before
        return story

    def _find_thinking(self) -> None:
        if not self._has_thought():
            digit = self._adopt(_DIGIT)
            if digit and digit.reply.finish_reason == "length" and not self._has_thought():
                # Where the chat template opens the thinking, only its end is marked.
                self._adopt(_DIGIT, limit=_TOKENS_TO_END_THINKING)
        self._note(thinks=self._has_thought())
        if self._dialect.thinks and self._settings.reasoning_tokens is None:
            for room in (ROOM_TO_THINK, ROOM_TO_THINK // 2, ROOM_TO_THINK // 4, ROOM_TO_THINK // 8):
                # Unless the first is taken, half stays free for the study's longer prompts and replies.
                if self._adopt(_DIGIT, limit=room + RATING_TOKENS):
                    self._note(thinking_room=room if room == ROOM_TO_THINK else room // 2)
                    return

    def _find_probabilities(self) -> None:
        if self._settings.logprobs is False:
            return
        for count in _TOP_LOGPROBS:
            if digit := self._adopt(_DIGIT, top_logprobs=count):
                self._note(probabilities=max((len(t.top_logprobs or ()) for t in digit.tokens), default=0))
                break
        if self._settings.logprobs and not self._dialect.probabilities:
            raise InputError(f"{self._settings.model} gives no log-probabilities. Remove `logprobs = true`.")

    def _find_seeds(self, story: Completion) -> None:
        def words(completion: Completion | None) -> list[str]:
            reply = completion and completion.reply
            return f"{reply.thinking or ''} {reply.text or ''}".split() if reply else []

        def retold(seeds: Iterable[int]) -> Iterable[list[str]]:
            return (words(self._tell(seed=seed)) for seed in seeds)

        if len(first := words(story)) < _WORDS_TO_COMPARE:
            return
        (second,) = retold([1])
        # A prompt cache shifts the logits a little, so the first telling may differ from all later ones.
        if second != first and second not in retold([1]):
            self._note(seeds="ignored")
        else:
            self._note(seeds="fixed" if all(told == second for told in retold([2, 3])) else "honoured")

    def _find_constraint(self) -> None:
        if self._dialect.thinks:  # a grammar would forbid the thinking
            return

        def is_obeyed(names: Iterable[str]) -> bool | None:
            told = self._adopt(
                _STORY, limit=_LIMIT, extra={name: CONSTRAINTS[name](_ONLY_PASSWORD) for name in names}
            )
            return (told.reply.text or "").strip() == _PASSWORD if told else None

        if is_obeyed(CONSTRAINTS) is not False:  # most servers ignore them all, which one call shows
            self._note(constraint=next((name for name in CONSTRAINTS if is_obeyed([name])), None))

    def _tell(self, **changes: Any) -> Completion | None:
        story = structs.replace(_STORY, seed=changes.pop("seed", _STORY.seed))
        return self._adopt(story, limit=self._story_limit, **changes)

    def _adopt(
        self, request: Generate | Score, *, limit: int = 0, extra: Body | None = None, **changes: Any
    ) -> Completion | None:
        """Make the changes to the dialect if the server takes the call with them. None if it refuses."""
        dialect = structs.replace(self._dialect, **changes)
        body = dialect.body(self._settings, request) | (extra or {})
        if limit:
            body[dialect.limit_parameter] = limit
        try:
            completion = self._ask(dialect, request, body)
        except CallError as error:
            reason = error.failure.reason
            is_crash = reason == failures.SERVER_ERROR and self._seen
            if not (is_crash or reason in (failures.REJECTED, failures.TOO_LONG)):
                raise unreachable(self._settings, self._settings.url, error.failure) from None
            self._refusal = error
            return None
        self._dialect = dialect
        self._seen.append(completion)
        return completion

    def _note(self, **found: Any) -> None:
        self._dialect = structs.replace(self._dialect, **found)

    def _has_thought(self) -> bool:
        return self._settings.reasons or any(
            seen.thought or (seen.reply.finish_reason == "length" and not seen.reply.text)
            for seen in self._seen
        )

    def _unusable(self) -> InputError:
        settings = self._settings
        if "temperature" in str(self._refusal).lower() and not settings.reasons:
            return InputError(
                f"{settings.model} takes no temperature, as is usual for a reasoning model. "
                f"Set its reasoning_effort in study.toml. The server said: {self._refusal}"
            )
        return misnamed(settings, self._refusal)


def tokens_read(settings: ModelSettings, dialect: Dialect, ask: Ask, tokens: int) -> int | None:
    """How much the server reads of a prompt of this many tokens. None if it refuses one so long."""
    return _tokens_counted(settings, dialect, ask, Message("user", PREFACE + FILLER * tokens))


def takes_system(settings: ModelSettings, dialect: Dialect, ask: Ask) -> bool:
    """Some servers refuse a system message, and some drop it, which shows in their count of tokens."""

    def counted(length: int) -> int | None:
        system = Message("system", PREFACE + FILLER * length)
        return _tokens_counted(settings, dialect, ask, system, *_DIGIT.messages)

    short = counted(0)
    return short is not None and (not dialect.counts_prompts or counted(_LIMIT) != short)


def _tokens_counted(settings: ModelSettings, dialect: Dialect, ask: Ask, *messages: Message) -> int | None:
    request = Generate(messages, _LIMIT)
    try:
        return ask(dialect, request, dialect.body(settings, request)).reply.prompt_tokens
    except CallError as error:
        if error.failure.reason in (failures.REJECTED, failures.TOO_LONG, failures.SERVER_ERROR):
            return None
        raise unreachable(settings, settings.url, error.failure) from None


def _kept_to(limit: int, story: Completion) -> bool | None:
    reply = story.reply
    tokens = len((reply.text or "").split()) if reply.counts_are_bounds else reply.completion_tokens
    if tokens > limit + _SLACK:
        return False
    return True if reply.finish_reason == "length" or tokens >= limit else None
