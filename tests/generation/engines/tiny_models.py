"""Tokenizers and random models that are small enough to build in a test.

The tokenizers of the paper's four models are not downloaded. Each family here is built to have the
traits of one: its start token, its way with spaces, and what its template adds or refuses.
"""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

CONTROLS = ["<unk>", "<s>", "</s>", "<turn>", "<end>", "[INST]", "[/INST]"]
_TURNS = "{% for m in messages %}<turn>{{ m.role }}\n{{ m.content }}<end>\n{% endfor %}"
_OPEN = "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
TEMPLATES = {
    "qwen": "<turn>system\nBe helpful.<end>\n" + _TURNS + _OPEN,
    "llama": "{{ bos_token }}<turn>system\nToday: {{ strftime_now('%d %b %Y') }}<end>\n" + _TURNS + _OPEN,
    "gemma": "{{ bos_token }}{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}"
    "{% endif %}" + _TURNS + _OPEN,
    "mistral": "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }}[/INST]"
    "{% else %}{{ ' ' + m.content + eos_token }}{% endif %}{% endfor %}",
    "thinker": _TURNS + "{% if add_generation_prompt %}<turn>assistant\n<think>\n{% endif %}",
    "base": None,
}


def save_tokenizer(folder, family):
    if family == "mistral":  # SentencePiece: a space is a token, which joins a letter but never a digit
        alphabet = ["▁", "\n", *map(chr, range(33, 127)), "▁A", "▁B"]
        merges = [("▁", "A"), ("▁", "B")]
        splitter = pre_tokenizers.Metaspace(prepend_scheme="first")
        decoder = decoders.Metaspace(prepend_scheme="first")
    else:
        alphabet, merges = sorted(pre_tokenizers.ByteLevel.alphabet()), []
        splitter, decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    vocabulary = {token: number for number, token in enumerate([*CONTROLS, *alphabet])}
    backend = Tokenizer(models.BPE(vocabulary, merges, unk_token="<unk>"))
    backend.pre_tokenizer, backend.decoder = splitter, decoder
    backend.add_special_tokens(CONTROLS)
    if family != "qwen":
        backend.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", chat_template=TEMPLATES[family]
    )
    tokenizer.save_pretrained(folder)
    return tokenizer


def save_model(folder, model_type="llama", **overrides):
    """Weights large enough that a wrong mask or position changes the output visibly."""
    tokenizer = save_tokenizer(folder, "gemma")
    sizes = {
        "vocab_size": len(tokenizer),
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
        "max_position_embeddings": 256,
        "initializer_range": 0.3,
        "tie_word_embeddings": False,
        "pad_token_id": 0,
        "bos_token_id": 1,
        "eos_token_id": 2,
    }
    config = AutoConfig.for_model(model_type, **sizes | overrides)
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()
    model.save_pretrained(folder)
    return model
