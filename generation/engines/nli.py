"""A natural-language-inference classifier in this process."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from generation.calls import Entail, Reply, Request
from generation.design.models import ModelSettings
from generation.engines import failures
from generation.engines.base import Deliver, Server
from generation.engines.hardware import choose_device, free_memory, load_weights, speed_up_linear_layers
from generation.engines.hub import load
from generation.errors import InputError

_LABELS = ("entailment", "neutral", "contradiction")
Pair = tuple[str, str]


def check(settings: ModelSettings) -> None:
    choose_device(settings)
    _label_columns(settings)
    PairEncoder(settings)


def start(settings: ModelSettings, log_folder: Path, server: Server | None) -> "NliEngine":
    return NliEngine(settings)


class PairEncoder:
    def __init__(self, settings: ModelSettings) -> None:
        self.tokenizer = load(AutoTokenizer, settings)
        self._controls = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)))

    def encode(self, pair: Pair) -> dict[str, list[int]]:
        # A space inside "[SEP]" keeps it text. split_special_tokens fails to, in DeBERTa's vocabulary.
        first, second = (self._controls.sub(lambda m: f"{m[0][0]} {m[0][1:]}", text) for text in pair)
        # A list of one, because the tokenizer takes an empty second text for no second text.
        batch = self.tokenizer([first], [second], truncation=False, verbose=False)
        return {name: values[0] for name, values in batch.items()}

    def tokens(self, request: Request) -> list[int]:
        return [token for pair in _entail(request).pairs for token in self.encode(pair)["input_ids"]]


class NliEngine:
    def __init__(self, settings: ModelSettings) -> None:
        self._columns = _label_columns(settings)
        self._encoder = PairEncoder(settings)
        # Ratings are cut at fixed thresholds and these models are small, so "auto" is full precision.
        self._model: Any = load_weights(
            AutoModelForSequenceClassification, settings, torch.float32, attn_implementation="eager"
        )
        speed_up_linear_layers(self._model, settings)
        self._batch_tokens = 16384 if self._model.device.type == "cuda" else 1024
        positions = self._model.config.max_position_embeddings
        reserved = 2 if "roberta" in self._model.config.model_type else 0  # its positions start at 2
        self._context = min(self._encoder.tokenizer.model_max_length, positions - reserved)

    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        # A window is wide enough to sort pairs into batches with little padding, and no wider,
        # because its replies are saved only when it ends.
        requests: list[Entail] = []
        encoded: dict[Pair, dict[str, list[int]]] = {}
        for request in (_entail(request) for group in groups for request in group):
            pairs = {pair: self._encoder.encode(pair) for pair in request.pairs}
            longest = max((len(pair["input_ids"]) for pair in pairs.values()), default=0)
            if longest > self._context:
                deliver(request, failures.too_long(longest, self._context))
                continue
            requests.append(request)
            encoded |= pairs
            if len(encoded) >= self._batch_tokens // 6:
                self._answer(requests, encoded, deliver)
                requests, encoded = [], {}
        self._answer(requests, encoded, deliver)

    def close(self) -> None:
        self._model = None
        free_memory()

    def _answer(
        self, requests: list[Entail], encoded: dict[Pair, dict[str, list[int]]], deliver: Deliver
    ) -> None:
        lengths = {pair: len(encoding["input_ids"]) for pair, encoding in encoded.items()}
        results: dict[Pair, Any] = {}
        for batch in self._batches(lengths):
            inputs = self._encoder.tokenizer.pad([encoded[pair] for pair in batch], return_tensors="pt")
            with torch.inference_mode():
                logits = self._model(**inputs.to(self._model.device)).logits
            rows = logits.float().softmax(dim=1)[:, self._columns].tolist()
            results.update(zip(batch, map(tuple, rows), strict=True))
        for request in requests:
            entailment = tuple(results[pair] for pair in request.pairs)
            reply = Reply(entailment=entailment, prompt_tokens=sum(lengths[pair] for pair in request.pairs))
            valid = all(map(failures.are_probabilities, entailment))
            deliver(request, reply if valid else failures.NOT_PROBABILITIES)

    def _batches(self, lengths: dict[Pair, int]) -> Iterator[list[Pair]]:
        pairs = sorted(lengths, key=lengths.__getitem__, reverse=True)
        while pairs:
            size = max(1, self._batch_tokens // lengths[pairs[0]])
            yield pairs[:size]
            pairs = pairs[size:]


def _entail(request: Request) -> Entail:
    if not isinstance(request, Entail):
        raise InputError('A model with engine = "nli" only classifies: it cannot answer or compare answers.')
    return request


def _label_columns(settings: ModelSettings) -> list[int]:
    """Models order the three labels differently, so they are found by name."""
    columns = {name.lower(): column for column, name in load(AutoConfig, settings).id2label.items()}
    if sorted(columns) != sorted(_LABELS):
        raise InputError(
            f"{settings.model} is not a three-way NLI model: its labels are {', '.join(list(columns)[:5])}. "
            "Use one with entailment, neutral and contradiction, such as FacebookAI/roberta-large-mnli."
        )
    return [columns[name] for name in _LABELS]
