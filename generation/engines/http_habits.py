"""Where servers depart from plain HTTP: a version in each address, and errors sent as successes."""

from typing import Any

import msgspec
from msgspec import Struct


class _Envelope(Struct):
    error: Any = None
    choices: Any = None
    usage: Any = None


def address_of(url: str, path: str) -> str:
    base, mark, query = url.partition("?")
    return base.rstrip("/") + path + mark + query


def key_headers(url: str, key: str | None) -> dict[str, str]:
    """An address with an api-version is in Azure's style, which has a header of its own for keys."""
    if not key:
        return {}
    return {"Authorization": f"Bearer {key}"} | ({"api-key": key} if "?" in url else {})


def real_status(status: int, content: bytes) -> int:
    """The code of an error inside an HTTP 200. With a reply or a bill beside it, that is for the engine."""
    if status != 200 or b'"error"' not in content:
        return status
    try:
        body = msgspec.json.decode(content, type=_Envelope)
    except (ValueError, RecursionError):
        return status
    if not body.error or body.choices or body.usage:
        return status
    code = str(body.error.get("code")) if isinstance(body.error, dict) else ""
    return int(code) if code in map(str, range(400, 600)) else 502
