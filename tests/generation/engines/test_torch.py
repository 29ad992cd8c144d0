"""The packed engine against plain transformers, one prompt at a time."""

import math
import random
from collections import Counter

import pytest
import torch

from generation.calls import Entail, Generate, Message, Score
from generation.design.models import ModelSettings
from generation.engines.attention import GROUPED
from generation.engines.decoding import Continuation
from generation.engines.int8 import use_int8
from generation.engines.opening import check_model, open_engine, token_encoder
from generation.errors import InputError
from generation.replies import read_answer
from tests.generation.engines.servers import ask, outcomes
from tests.generation.engines.tiny_models import save_model, save_tokenizer

LABELS = ("1", "2", "3")
ALTERNATING = {"sliding_window": 9, "layer_types": ["sliding_attention", "full_attention"]}
ARCHITECTURES = {
    "llama": {},
    "mistral": {"sliding_window": 9},
    "qwen2": {"use_sliding_window": True, **ALTERNATING},
    "qwen3": {},
    "gemma": {},
    "gemma2": {"attn_logit_softcapping": 0.3, "final_logit_softcapping": 4.0, **ALTERNATING},
    "gemma3_text": ALTERNATING,
    "olmo2": {},
    "granite": {"logits_scaling": 2.0},
    "smollm3": {"no_rope_layers": [1, 0]},
    "phi3": {"sliding_window": 9},
    "gpt_neox": {},
    "bloom": {},
}
UNPACKED = {"bloom"}  # ALiBi reads positions from a plain mask


def settings_for(folder, **keys):
    return ModelSettings(engine="torch", model=str(folder), device="cpu", **{"dtype": "float32"} | keys)


def chats(count):
    """Prompts that branch at several depths."""
    choose = random.Random(0).choice
    parts = ["a rubric ", "a question ", "an answer that is longer ", "b"]
    texts = sorted({"".join(choose(parts) for _ in range(choose([1, 3, 5]))) for _ in range(count)})
    return [(Message("user", text),) for text in reversed(texts)]


def test_thinking_that_the_template_opened_and_max_tokens_cut_off_is_no_answer(tmp_path):
    save_model(tmp_path)
    save_tokenizer(tmp_path, "thinker")
    (reply,) = ask(settings_for(tmp_path), [Generate((Message("user", "Why?"),), 5)])
    assert read_answer(reply).reason == "unclosed thinking"


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_model_that_packing_would_get_wrong_is_found_out_on_load(tmp_path, caplog, dtype):
    save_model(tmp_path, "llama", sliding_window=9)  # a key that this architecture ignores
    open_engine(settings_for(tmp_path, dtype=dtype), tmp_path)
    assert "one at a time" in caplog.text


def test_attention_sinks_are_kept_though_bfloat16_would_hide_their_loss(tmp_path):
    model = save_model(tmp_path, "gpt_oss", num_local_experts=2, num_experts_per_tok=2)
    for layer in model.model.layers:
        layer.self_attn.sinks.data.fill_(-3)
    model.save_pretrained(tmp_path)
    engine = open_engine(settings_for(tmp_path, dtype="bfloat16"), tmp_path)
    assert engine._packs
    assert engine._model.config._attn_implementation == "eager"


def test_rounding_in_a_real_model_does_not_cost_it_the_fast_attention(tmp_path):
    engine = open_engine(settings_for("HuggingFaceTB/SmolLM2-135M-Instruct", dtype="bfloat16"), tmp_path)
    assert engine._model.config._attn_implementation == GROUPED


@pytest.mark.parametrize("dtype", ["bfloat16", "int8"])
def test_narrow_numbers_give_nearly_the_same_probabilities(tmp_path, dtype):
    save_model(tmp_path, "qwen2", hidden_size=64, intermediate_size=128, head_dim=16, initializer_range=0.1)
    scores = [Score(chat, LABELS) for chat in chats(20)]
    exact, narrow = (
        torch.tensor([reply.probabilities for reply in ask(settings_for(tmp_path, dtype=name), scores)]).log()
        for name in ("float32", dtype)
    )
    assert 0 < (narrow - exact).abs().mean() < 0.15 * exact.std(dim=0).mean()


@pytest.mark.parametrize(("foreseen", "allowed"), [(False, 0.1), (True, 0.03)])
@torch.inference_mode()
def test_int8_keeps_small_inputs_beside_a_huge_one(foreseen, allowed):
    torch.manual_seed(0)
    model, (inputs, sample) = torch.nn.Sequential(torch.nn.Linear(256, 32)), torch.randn(2, 20, 256)
    inputs[:, 7], model[0].weight[:, 7] = 100, 0
    if foreseen:
        sample[:, 7] = 100
    exact = model(inputs)
    use_int8(model, {"input": sample})
    # One scale for the row would make steps of 100 / 127, and an error of 23%.
    assert (model(inputs) - exact).norm() < allowed * exact.norm()


@torch.inference_mode()
def test_a_model_that_reads_its_layers_weights_runs_in_float32_and_is_refused_in_int8(tmp_path):
    model = save_model(tmp_path, "mamba", hidden_size=64)
    request = Score(chats(1)[0], LABELS)
    logits = model(torch.tensor([token_encoder(settings_for(tmp_path))(request)])).logits[0, -1]
    labels = save_tokenizer(tmp_path, "gemma").convert_tokens_to_ids(list(LABELS))
    (reply,) = ask(settings_for(tmp_path), [request])
    assert reply.probabilities == pytest.approx(logits.softmax(0)[labels].tolist(), rel=1e-3)
    with pytest.raises(InputError, match="cannot have dtype"):
        ask(settings_for(tmp_path, dtype="int8"), [request])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@torch.inference_mode()
def test_ratings_and_answers_equal_plain_transformers(tmp_path, monkeypatch, caplog, architecture):
    model = save_model(tmp_path, architecture, **ARCHITECTURES[architecture])
    tokenizer, settings = save_tokenizer(tmp_path, "gemma"), settings_for(tmp_path)
    engine, encode = open_engine(settings, tmp_path), token_encoder(settings)
    assert ("one at a time" in caplog.text) == (architecture in UNPACKED)
    monkeypatch.setattr(engine, "_rows", lambda length: 4)  # so that rows are refilled and moved

    scores = [Score(chat, LABELS) for chat in chats(40)]
    for request, reply in zip(scores, outcomes(engine, [scores[:9], scores[9:]]), strict=True):
        expected = model(torch.tensor([encode(request)])).logits[0, -1].softmax(0)
        labels = tokenizer.convert_tokens_to_ids(list(LABELS))
        assert reply.probabilities == pytest.approx(expected[labels].tolist(), rel=1e-3)

    answers = [Generate(chat, 1 + number * 5 % 11) for number, chat in enumerate(chats(16))]
    for request, reply in zip(answers, outcomes(engine, [answers]), strict=True):
        prompt = torch.tensor([encode(request)])
        output = model.generate(
            prompt, max_new_tokens=request.max_tokens, do_sample=False, eos_token_id=[2, 4]
        )
        new = output[0, prompt.shape[1] :].tolist()
        assert reply.text == tokenizer.backend_tokenizer.decode(new)
        assert reply.completion_tokens == len(new)
        assert reply.finish_reason == ("stop" if new[-1] in (2, 4) else "length")


def test_each_token_of_the_prefix_tree_is_computed_once(tmp_path):
    save_model(tmp_path)
    engine, encode = open_engine(settings_for(tmp_path), tmp_path), token_encoder(settings_for(tmp_path))
    seen = []
    engine._model.get_input_embeddings().register_forward_hook(lambda _, ids, __: seen.append(ids[0].numel()))
    requests = [Score(chat, LABELS) for chat in chats(60)]
    replies = outcomes(engine, [requests])
    tree = {tuple(tokens[: end + 1]) for tokens in map(encode, requests) for end in range(len(tokens))}
    assert len(seen) > 2
    assert sum(seen) == len(tree) == sum(reply.prompt_tokens - reply.cached_tokens for reply in replies)


def test_a_sample_depends_on_its_seed_and_not_on_its_batch_or_the_models_defaults(tmp_path):
    model = save_model(tmp_path)
    samples = [Generate(chats(1)[0], 8, temperature=1.0, seed=seed) for seed in range(5)]
    together = [reply.text for reply in ask(settings_for(tmp_path), samples)]
    model.generation_config.update(do_sample=True, top_k=1, repetition_penalty=5.0)
    model.generation_config.save_pretrained(tmp_path)
    assert len(set(together)) == 5
    assert ask(settings_for(tmp_path), samples[3:4])[0].text == together[3]


def test_samples_follow_the_tempered_distribution():
    counts = Counter()
    for seed in range(3000):
        continuation = Continuation(Generate((), 1, temperature=0.5, seed=seed), 0, 0, set())
        continuation.extend(torch.tensor([-math.inf, 0.0, math.log(2)]))
        counts.update(continuation.tokens)
    assert counts[0] == 0
    assert counts[2] / 3000 == pytest.approx(4 / 5, abs=0.025)


def test_a_call_that_overruns_the_context_fails_alone(tmp_path):
    save_model(tmp_path)
    chat = (Message("user", "x" * 200),)
    fits, long_reply, long_prompt = Generate(chat, 2), Generate(chat, 100), Generate(chat * 2, 1)
    results = ask(settings_for(tmp_path), [fits, long_reply, long_prompt])
    assert results[0].completion_tokens == 2
    assert [result.reason for result in results[1:]] == ["prompt too long"] * 2


def test_nan_is_a_failure(tmp_path):
    model = save_model(tmp_path)
    model.lm_head.weight.data[50] = math.nan
    model.save_pretrained(tmp_path)
    for request in (Score(chats(1)[0], LABELS), Generate(chats(1)[0], 3), Generate(chats(1)[0], 3, 1.0)):
        assert ask(settings_for(tmp_path), [request])[0].reason == "invalid probabilities"


def test_missing_weights_are_never_filled_at_random(tmp_path):
    model = save_model(tmp_path)
    model.model.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="lacks weights"):
        open_engine(settings_for(tmp_path), tmp_path)


def test_a_missing_device_and_a_classifiers_request_are_refused(tmp_path):
    save_model(tmp_path)
    with pytest.raises(InputError, match="no device"):
        check_model(ModelSettings(engine="torch", model=str(tmp_path), device="cuda:99"))
    with pytest.raises(InputError, match="nli"):
        ask(settings_for(tmp_path), [Entail((("a", "b"),))])
