"""A language model in this process, on a CPU, a CUDA GPU or Apple's MPS."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoConfig, AutoModelForCausalLM

from generation.calls import Failure, Generate, Outcome, Reply, Request, Score
from generation.design.models import ModelSettings
from generation.engines import failures
from generation.engines.base import Deliver, Server
from generation.engines.chat import ChatEncoder
from generation.engines.decoding import Continuation, decode
from generation.engines.hardware import (
    choose_device,
    free_memory,
    has_bfloat16,
    load_weights,
    speed_up_linear_layers,
)
from generation.engines.hub import load
from generation.engines.packable import prepare_to_pack
from generation.engines.packing import prefill
from generation.engines.rating import Done, Weigh, Write, next_step, rating_steps
from generation.errors import InputError, RunError

_CACHE_BYTES = 2 * 2**30  # for decoding, where the device shares the machine's memory


def check(settings: ModelSettings) -> None:
    choose_device(settings)
    if type(load(AutoConfig, settings)) not in MODEL_FOR_CAUSAL_LM_MAPPING:
        raise InputError(f'{settings.model} does not generate text. An NLI model needs engine = "nli".')
    ChatEncoder(settings)


def auto_dtype(settings: ModelSettings) -> str:
    return "bfloat16" if has_bfloat16(choose_device(settings)) else "float32"


def start(settings: ModelSettings, log_folder: Path, server: Server | None) -> "TorchEngine":
    return TorchEngine(settings)


class TorchEngine:
    def __init__(self, settings: ModelSettings) -> None:
        self._encoder = ChatEncoder(settings)
        self._model: Any = load_weights(
            AutoModelForCausalLM,
            settings,
            getattr(torch, auto_dtype(settings)),
            attn_implementation="eager",
        )
        config = self._model.config
        self._packs = prepare_to_pack(self._model)
        if not self._packs:
            logging.getLogger(__name__).warning(
                "%s cannot share the work of its prompts, so it takes them one at a time, which is slower.",
                settings.model,
            )
        speed_up_linear_layers(self._model, settings)
        self._cuda = self._model.device.type == "cuda"
        self._pass_tokens = 2048 if self._cuda else 384
        limits = (settings.context_length, getattr(config.get_text_config(), "max_position_embeddings", None))
        self._context = min(filter(None, limits), default=2**31)
        # Of the model's generation settings, only its stop tokens are used.
        stops = self._model.generation_config.eos_token_id
        self._stops = self._encoder.stop_tokens | set(stops if isinstance(stops, list) else [stops])

    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        prompts: list[tuple[array[int], Any]] = []
        for request in (request for group in groups for request in group):
            tokens = array("i", self._encoder.tokens(request))
            needed = len(tokens) + (request.max_tokens if isinstance(request, Generate) else 0)
            if needed > self._context:
                deliver(request, failures.too_long(needed, self._context))
            else:
                prompts.append((tokens, request))
        if not prompts:
            return
        try:
            with torch.inference_mode():
                if isinstance(prompts[0][1], Score):
                    self._rate(prompts, deliver)
                else:
                    prompts.sort(key=lambda prompt: prompt[0])
                    for continuation in self._generate(prompts):
                        deliver(continuation.request, self._reply(continuation))
        except torch.OutOfMemoryError as error:
            raise RunError("The device ran out of memory. Use a smaller model or dtype.") from error

    def close(self) -> None:
        self._model = None
        free_memory()

    def _rate(self, prompts: Sequence[tuple[Sequence[int], Score]], deliver: Deliver) -> None:
        """In rounds, each of which takes every rating's next step together."""
        steps = {r: rating_steps(self._encoder, r, tokens, self._context) for tokens, r in prompts}
        waiting: list[tuple[Score, Any]] = []

        def advance(request: Score, done: Done | Failure | None) -> None:
            step = next_step(steps[request], done)
            if isinstance(step, Weigh | Write):
                waiting.append((request, step))
            else:
                deliver(request, step)

        for request in steps:
            advance(request, None)
        while waiting:
            current = sorted(waiting, key=lambda pair: array("i", pair[1].prompt))
            waiting.clear()
            for kind, take in ((Weigh, self._weigh), (Write, self._write)):
                if alike := [pair for pair in current if isinstance(pair[1], kind)]:
                    for number, done in take([step for _, step in alike]):
                        advance(alike[number][0], done)

    def _weigh(self, steps: Sequence[Weigh]) -> Iterator[tuple[int, Done | Failure]]:
        sequences = (step.prompt for step in steps)
        if self._packs:
            results = (
                (p.logits, p.cached_tokens) for p in prefill(self._model, sequences, self._pass_tokens)
            )
        else:
            results = ((self._forward(tokens).logits[0, -1], 0) for tokens in sequences)
        for number, (step, (logits, cached)) in enumerate(zip(steps, results, strict=True)):
            # The whole vocabulary is normalised: the labels' share of it says if the judge complied.
            shares = tuple(logits.float().softmax(dim=0)[step.candidates].tolist())
            reply = Reply(probabilities=shares, prompt_tokens=len(step.prompt), cached_tokens=cached)
            yield number, Done(reply) if failures.are_probabilities(shares) else failures.NOT_PROBABILITIES

    def _write(self, steps: Sequence[Write]) -> Iterator[tuple[int, Done | Failure]]:
        # Greedy decoding draws nothing, so the seed is free to number the steps.
        prompts = [(step.prompt, Generate((), step.max_tokens, seed=n)) for n, step in enumerate(steps)]
        for continuation in self._generate(prompts):
            reply = self._reply(continuation)
            done = reply if isinstance(reply, Failure) else Done(reply, continuation.tokens)
            yield continuation.request.seed, done

    def _generate(self, prompts: Sequence[tuple[Sequence[int], Generate]]) -> Iterator[Continuation]:
        if not self._packs:
            return (self._generate_alone(tokens, request) for tokens, request in prompts)
        prefilled = prefill(self._model, (tokens for tokens, _ in prompts), self._pass_tokens)
        started = (
            (Continuation(request, len(tokens), prompt.cached_tokens, self._stops), prompt)
            for (tokens, request), prompt in zip(prompts, prefilled, strict=True)
        )
        length = max(len(tokens) + request.max_tokens for tokens, request in prompts)
        return decode(self._model, started, min(len(prompts), self._rows(length)), length)

    def _rows(self, length: int) -> int:
        """How many replies to decode at once, from the memory that their keys and values take."""
        config = self._model.config
        width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        row = 2 * config.num_hidden_layers * heads * width * length
        if self._cuda:
            torch.cuda.empty_cache()
        budget = torch.cuda.mem_get_info(self._model.device)[0] // 2 if self._cuda else _CACHE_BYTES
        return max(1, min(256 if self._cuda else 64, budget // (row * self._model.dtype.itemsize)))

    def _generate_alone(self, tokens: Sequence[int], request: Generate) -> Continuation:
        """For an architecture that a mask cannot express: the model's own cache, one prompt at a time."""
        continuation = Continuation(request, len(tokens), 0, self._stops)
        output = self._forward(tokens)
        while True:
            continuation.extend(output.logits[0, -1])
            if continuation.finished:
                return continuation
            output = self._forward(continuation.tokens[-1:], cache=output.cache)

    def _forward(self, tokens: Sequence[int], cache: object = None) -> Any:
        input_ids = torch.tensor([list(tokens)], device=self._model.device)
        return self._model(input_ids=input_ids, cache=cache, use_cache=True, logits_to_keep=1)

    def _reply(self, continuation: Continuation) -> Outcome:
        if continuation.invalid:
            return failures.NOT_PROBABILITIES
        tokens = continuation.tokens[:-1] if continuation.stopped else continuation.tokens
        return Reply(
            text=self._encoder.reply_text(tokens),
            finish_reason="stop" if continuation.stopped else "length",
            prompt_tokens=continuation.prompt_tokens,
            cached_tokens=continuation.cached_tokens,
            completion_tokens=len(continuation.tokens),
        )
