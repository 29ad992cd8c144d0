"""The engines, and what each can do. Nothing else tests an engine's name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Abilities:
    module: str  # has `check(settings)` and `start(settings, log_folder, server)`
    keys: tuple[str, ...]  # of `[models.NAME]`, beyond those that every engine reads
    encoder: str | None = None  # the class that tokenizes its requests, where the tokenizer is known
    follow_prompts: bool = True  # write text, give labels' probabilities, and take a system message
    classify: bool = False  # say whether one text entails another
    name_its_weights: bool = True  # by a commit on the hub, or a folder's fingerprint
    start_alone: bool = True  # with no `url`
    fit_the_hardware: bool = False  # `auto_dtype(settings)` tells what "auto" means on this machine
    embedded: bool = False  # it runs in this process, so it needs asch[local] and can compute in int8
    charge: bool = False
    be_probed: bool = False  # servers differ, so a few calls find out what this one takes and does


_SERVER_KEYS = ("url", "api_key_env", "concurrency", "timeout", "retries")
LAUNCH_KEYS = ("dtype", "context_length", "tensor_parallel", "data_parallel", "memory_share")
_CHAT_ENCODER = "generation.engines.chat:ChatEncoder"

ENGINES = {
    "sglang": Abilities("generation.engines.sglang", (*_SERVER_KEYS, *LAUNCH_KEYS), _CHAT_ENCODER),
    "torch": Abilities(
        "generation.engines.torch",
        ("dtype", "device", "context_length"),
        _CHAT_ENCODER,
        fit_the_hardware=True,
        embedded=True,
    ),
    "openai": Abilities(
        "generation.engines.openai",
        (*_SERVER_KEYS, "logprobs", "reasoning_effort", "reasoning_tokens"),
        name_its_weights=False,
        start_alone=False,
        charge=True,
        be_probed=True,
    ),
    "nli": Abilities(
        "generation.engines.nli",
        ("dtype", "device"),
        "generation.engines.nli:PairEncoder",
        follow_prompts=False,
        classify=True,
        embedded=True,
    ),
}
