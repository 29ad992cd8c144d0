"""Chat messages to tokens, by the model's own template. The sglang and torch engines share this."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from jinja2 import TemplateError

from generation.calls import Entail, Generate, Message, Request, Score, without_system_role
from generation.design.models import ModelSettings
from generation.engines.hub import load
from generation.engines.prefixes import shared_length
from generation.errors import InputError
from generation.replies.thinking import answer_start, has_mark, open_thinking

# Some templates print today's date. This one is what Llama 3.1's prints by default.
_TODAY = datetime(2024, 7, 26)
_CLOCK = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_CUT = "\ufdd0"  # a Unicode noncharacter, which is reserved for a program's internal use
_FIRST_WORD_OF_PARAGRAPH = re.compile(r"\n\n[A-Za-z]+:?(?= [A-Za-z])")
_SYSTEM = Message("system", "Be brief.")
_QUESTION, _ANSWER = Message("user", "Ready?"), Message("assistant", "Quite")


class Labels(NamedTuple):
    opening: str  # the text that ends with the first label
    tokens: list[tuple[int, ...]]  # for each label, the one or two that tell it apart


def chat_request(request: Request) -> Generate | Score:
    if isinstance(request, Entail):
        raise InputError('A classifier needs a model with engine = "nli".')
    return request


class ChatEncoder:
    def __init__(self, settings: ModelSettings) -> None:
        from transformers import AutoTokenizer

        self._model = settings.model
        self._tokenizer = load(AutoTokenizer, settings)
        if not self._tokenizer.chat_template:
            raise InputError(f"{self._model} has no chat template. Use its instruction-tuned version.")
        template = self._tokenizer.get_chat_template()
        self._template = _CLOCK.sub(lambda call: repr(_TODAY.strftime(call[2])), template)
        self._backend = self._tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._controls = {
            token_id: token.content
            for token_id, token in self._tokenizer.added_tokens_decoder.items()
            if token.special or re.fullmatch(r"<.+>|\[.+\]", token.content)
        }
        self._control_pattern = re.compile("|".join(map(re.escape, self._controls.values())) or "(?!)")
        # Some families' marks are made of several control tokens, which only the template puts together.
        self.may_think = has_mark(" ".join([template, *self._controls.values()]))
        self._end = self._tokenizer.eos_token
        self._encode_piece = lru_cache(maxsize=1024)(self._tokenize)
        self._splits_words = self._can_split_words()
        self._labels: dict[tuple[str, ...], Labels] = {}

        # One exchange shows what the template puts before and after a reply.
        prompt = self._render((_QUESTION,))
        # Put before each reply, or thinking that was cut off would pass for an answer.
        self.reply_opening = open_thinking(prompt.rpartition(_QUESTION.content)[2])
        before, _, after = self._render((_QUESTION, _ANSWER), reply=False).rpartition(_ANSWER.content)
        gap = before.removeprefix(prompt)
        self._reply_gap = gap if gap.isspace() else ""
        end_of_turn = [token for token in self._encode(after) if token in self._controls][:1]
        self.stop_tokens: set[int] = {*end_of_turn, self._tokenizer.eos_token_id} - {None}

    def tokens(self, request: Request) -> list[int]:
        """The prompt. For a Score it runs up to the token that tells the labels apart."""
        request = chat_request(request)
        if isinstance(request, Score):
            labels = self.labels(request.labels)
            return self._encode(self._render(request.messages) + labels.opening)[: -len(labels.tokens[0])]
        return self.prompt(request.messages)

    def prompt(self, messages: tuple[Message, ...]) -> list[int]:
        return self._encode(self._render(messages if self._takes_system else without_system_role(messages)))

    @cached_property
    def _takes_system(self) -> bool:
        """Some templates refuse a system message, and some drop it."""
        try:
            return _SYSTEM.content in self._render((_SYSTEM, _QUESTION))
        except InputError:
            return False

    def labels(self, labels: tuple[str, ...]) -> Labels:
        """Labels are tokenized where a reply stands: SentencePiece may make "1" a space and a digit."""
        if labels not in self._labels:
            prompt = self._render((_QUESTION,)) + self._reply_gap
            replies = [self._encode(prompt + label) for label in labels]
            shared = min(shared_length(replies[0][:-1], reply[:-1]) for reply in replies)
            if any(len(reply) > shared + 2 for reply in replies):
                raise InputError(f"{self._model} cannot tell the labels {labels} apart by two tokens.")
            tokens = [tuple(reply[shared:]) for reply in replies]
            self._labels[labels] = Labels(self._reply_gap + labels[0], tokens)
        return self._labels[labels]

    def reply_text(self, tokens: Sequence[int]) -> str:
        """Special tokens stay only in a reply with thinking, whose marks may be made of them."""

        def decode(tokens: Sequence[int], skip: bool) -> str:
            return self.reply_opening + self._backend.decode(list(tokens), skip_special_tokens=skip)

        whole = decode([token for token in tokens if token not in self.stop_tokens], skip=False)
        return whole if answer_start(whole) != 0 else decode(tokens, skip=True)

    def _render(self, messages: tuple[Message, ...], reply: bool = True) -> str:
        # A cut inside each control token that a message spells out keeps that token plain text.
        # transformers' sanitize_control_tokens gives tokens only, and a label is appended as text.
        chat = [
            {"role": message.role, "content": self._control_pattern.sub(_cut_open, message.content)}
            for message in messages
        ]
        try:
            return self._tokenizer.apply_chat_template(
                chat,
                tokenize=False,
                add_generation_prompt=reply,
                enable_thinking=False,
                chat_template=self._template,
            )
        except TemplateError as error:
            raise InputError(f"The chat template of {self._model} refuses a prompt: {error}") from error

    def _encode(self, text: str) -> list[int]:
        if self._splits_words:  # prompts share most of their paragraphs, and so the work of tokenizing them
            text = _FIRST_WORD_OF_PARAGRAPH.sub(_cut_after, text)
        first, *rest = text.split(_CUT)
        tokens = list(self._encode_piece(first))
        for piece in rest:
            # After a control token SentencePiece adds no leading space, so later pieces borrow one.
            tokens += self._encode_piece(self._end + piece)[1:]
        return tokens

    def _tokenize(self, text: str) -> list[int]:
        # The template has written the start token already.
        return self._backend.encode_batch_fast([text], add_special_tokens=False)[0].ids

    def _can_split_words(self) -> bool:
        """Whether no token can span two words, so that a cut before a space changes nothing."""
        splitter = self._backend.pre_tokenizer
        if not splitter or [span for _, span in splitter.pre_tokenize_str("of the")] != [(0, 2), (2, 6)]:
            return False
        return self._tokenize("of the") == self._tokenize("of") + self._tokenize(f"{self._end} the")[1:]


def _cut_after(word: re.Match[str]) -> str:
    return word[0] + _CUT


def _cut_open(control: re.Match[str]) -> str:
    return control[0][0] + _CUT + control[0][1:]
