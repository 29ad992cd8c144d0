"""One `[models.NAME]` table of the study file."""

import re
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from generation.design.section import Section
from generation.engines.registry import ENGINES, LAUNCH_KEYS, Abilities

FINGERPRINT = "files:"  # begins the revision of a local folder

ROOM_TO_THINK = 8192
_QUERY = re.compile(r"(api-version=[\w.-]+)?")
_IDENTITY_KEYS = {"engine", "model", "revision", "dtype", "logprobs", "reasoning_effort", "reasoning_tokens"}


class ModelSettings(Section):
    engine: str
    model: str = Field(min_length=1, pattern=r"^[^-]")  # a leading dash would read as a launch flag
    revision: str | None = Field(default=None, pattern=r"^[^-]")
    url: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    concurrency: int | None = Field(default=None, ge=1, le=4096)  # calls in flight
    timeout: float | None = Field(default=None, gt=0)  # seconds for one attempt
    retries: int | None = Field(default=None, ge=0, le=20)
    dtype: Literal["auto", "float32", "bfloat16", "float16", "int8"] = "auto"
    device: str | None = Field(default=None, pattern=r"^(cpu|mps|cuda(:\d+)?)$")
    context_length: int | None = Field(default=None, ge=1)
    tensor_parallel: int | None = Field(default=None, ge=1)
    data_parallel: int | None = Field(default=None, ge=1)
    memory_share: float | None = Field(default=None, gt=0, lt=1)
    logprobs: bool | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    reasoning_tokens: int | None = Field(default=None, ge=0)  # room to think, on top of the reply
    judging: Literal["digit", "reasons"] = "digit"  # shows in the requests, so it is no part of the identity
    input_price: float | None = Field(default=None, ge=0)  # per million tokens
    output_price: float | None = Field(default=None, ge=0)

    @field_validator("engine")
    @classmethod
    def _known_engine(cls, engine: str) -> str:
        if engine not in ENGINES:
            raise ValueError(f"must be one of {', '.join(ENGINES)}")
        return engine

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
        for key in given:
            # Giving an engine a key that only others read is a mistake, not a no-op.
            engines = [name for name, engine in ENGINES.items() if key in engine.keys]
            if engines and key not in self.can.keys:
                raise ValueError(f"{key} is for the {' or '.join(engines)} engine, not for {self.engine}")
        if self.gives_reasons and not self.can.follow_prompts:
            raise ValueError(f'judging = "reasons" is for a language model, not for an {self.engine} model')
        if self.dtype == "int8" and not self.can.embedded:
            raise ValueError(f'dtype = "int8" is for the torch or nli engine, not for {self.engine}')
        if not (self.url or self.can.start_alone):
            raise ValueError(f"the {self.engine} engine needs a url, such as https://api.openai.com/v1")
        if self.api_key_env and not self.url:
            raise ValueError("api_key_env needs the url that the key is for")
        for key in LAUNCH_KEYS:
            if key in given and self.url:
                raise ValueError(f"{key} is for a server that Asch starts; remove it, or remove url")
        return self

    @property
    def can(self) -> Abilities:
        return ENGINES[self.engine]

    @property
    def gives_reasons(self) -> bool:
        return self.judging == "reasons"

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
        in_folder = self.can.name_its_weights and (self.revision or "").startswith(FINGERPRINT)
        keys = _IDENTITY_KEYS - {"model"} if in_folder else _IDENTITY_KEYS
        return self.model_dump(include=keys, exclude_defaults=True)
