"""Recognise an API key that a run had, after its variable was unset or changed, without keeping the key."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from platformdirs import user_config_path

from generation.design.study import Study

HUB_TOKEN = "HF_TOKEN"
_SHORTEST_KEPT = 16  # a shorter one could be guessed from its hash


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Mark(NamedTuple):
    """Enough to find a text inside another."""

    start: str
    length: int
    digest: str

    @classmethod
    def of(cls, text: str, shown: int | None = None) -> Self:
        return cls(text[:shown], len(text), _digest(text))

    def is_in(self, text: str) -> bool:
        at = -1
        while (at := text.find(self.start, at + 1)) >= 0:
            if _digest(text[at : at + self.length]) == self.digest:
                return True
        return False


def keys_now(study: Study) -> dict[str, str]:
    """By variable, for those that are set."""
    variables = filter(None, (HUB_TOKEN, *(model.api_key_env for model in study.models.values())))
    return {name: key for name in variables if (key := os.environ.get(name, "").strip())}


def remember_keys(study: Study) -> None:
    """Outside the study's folder, which may be copied to others."""
    for variable, key in keys_now(study).items():
        if len(key) >= _SHORTEST_KEPT and key.isascii():
            start, length, digest = Mark.of(key, shown=2)
            with suppress(OSError):  # an export then asks for the key
                _folder().mkdir(0o700, parents=True, exist_ok=True)
                (_folder() / f"{_digest(variable)}-{start.encode().hex()}-{length}-{digest}").touch()


def remembered_keys(variable: str | None = None) -> list[Mark]:
    """Of all this user's studies, and all variables unless one is named."""
    files = _folder().glob(f"{_digest(variable) if variable else '*'}-*-*-*")
    parts = (file.name.split("-") for file in files)
    return [Mark(bytes.fromhex(start).decode(), int(length), digest) for _, start, length, digest in parts]


def _folder() -> Path:
    return user_config_path("asch") / "keys"
