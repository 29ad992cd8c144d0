"""One `[models.NAME]` table of the study file."""

import re
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

FINGERPRINT = "files:"  # begins the revision of a local folder

# The keys that only some engines read. Giving one to another engine is a mistake, not a no-op.
_ENGINES_OF_KEY = {
    "url": ("sglang", "openai"),
    "api_key_env": ("sglang", "openai"),
    "concurrency": ("sglang", "openai"),
    "timeout": ("sglang", "openai"),
    "retries": ("sglang", "openai"),
    "dtype": ("sglang", "torch", "nli"),
    "device": ("torch", "nli"),
    "context_length": ("sglang", "torch"),
    "tensor_parallel": ("sglang",),
    "data_parallel": ("sglang",),
    "memory_share": ("sglang",),
    "logprobs": ("openai",),
    "reasoning_effort": ("openai",),
    "reasoning_tokens": ("openai",),
}
ROOM_TO_THINK = 8192
_QUERY = re.compile(r"(api-version=[\w.-]+)?")
_LAUNCH_KEYS = ("dtype", "context_length", "tensor_parallel", "data_parallel", "memory_share")
_IDENTITY_KEYS = {"engine", "model", "revision", "dtype", "logprobs", "reasoning_effort", "reasoning_tokens"}


class Section(BaseModel):
    """A table of the study file."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, hide_input_in_errors=True
    )


class ModelSettings(Section):
    engine: Literal["sglang", "torch", "openai", "nli"]
    model: str = Field(min_length=1, pattern=r"^[^-]")  # a leading dash would read as a launch flag
    revision: str | None = Field(default=None, pattern=r"^[^-]")
    url: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    concurrency: int | None = Field(default=None, ge=1, le=4096)  # calls in flight
    timeout: float | None = Field(default=None, gt=0)  # seconds for one attempt
    retries: int | None = Field(default=None, ge=0, le=20)
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    device: str | None = Field(default=None, pattern=r"^(cpu|mps|cuda(:\d+)?)$")
    context_length: int | None = Field(default=None, ge=1)
    tensor_parallel: int | None = Field(default=None, ge=1)
    data_parallel: int | None = Field(default=None, ge=1)
    memory_share: float | None = Field(default=None, gt=0, lt=1)
    logprobs: bool | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    reasoning_tokens: int | None = Field(default=None, ge=0)  # room to think, on top of the reply
    input_price: float | None = Field(default=None, ge=0)  # per million tokens
    output_price: float | None = Field(default=None, ge=0)

    @field_validator("url")
    @classmethod
    def _plain_http_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address such as http://127.0.0.1:30000")
        if parts.username or parts.password or parts.fragment or not _QUERY.fullmatch(parts.query):
            raise ValueError(
                "must hold no password, and no query but api-version; name a key's variable in api_key_env"
            )
        return url.rstrip("/")

    @model_validator(mode="after")
    def _keys_fit_the_engine(self) -> Self:
        given = self.model_dump(exclude_defaults=True)
        for key, engines in _ENGINES_OF_KEY.items():
            if key in given and self.engine not in engines:
                raise ValueError(f"{key} is for the {' or '.join(engines)} engine, not for {self.engine}")
        if self.engine == "openai" and not self.url:
            raise ValueError("the openai engine needs a url, such as https://api.openai.com/v1")
        if self.api_key_env and not self.url:
            raise ValueError("api_key_env needs the url that the key is for")
        for key in _LAUNCH_KEYS:
            if key in given and self.url:
                raise ValueError(f"{key} is for a server that Asch starts; remove it, or remove url")
        return self

    @property
    def reasons(self) -> bool:
        return self.reasoning_effort not in (None, "none")

    @property
    def thinking_tokens(self) -> int:
        """The room to think, on top of the reply, that the study itself gives."""
        if self.reasoning_tokens is not None:
            return self.reasoning_tokens
        return ROOM_TO_THINK if self.reasons else 0

    def identity(self) -> dict[str, object]:
        """Every setting that can change a reply, and so belongs in a request's key.

        Keys at their default are left out, so that a new key does not orphan stored replies.
        A folder is known by its fingerprint, so it can move.
        """
        in_folder = self.engine != "openai" and (self.revision or "").startswith(FINGERPRINT)
        keys = _IDENTITY_KEYS - {"model"} if in_folder else _IDENTITY_KEYS
        return self.model_dump(include=keys, exclude_defaults=True)
