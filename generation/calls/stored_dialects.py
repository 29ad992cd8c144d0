"""What the probes found, as the store keeps it. Reading that needs no HTTP client."""

import hashlib
from collections.abc import Iterator, Mapping

import msgspec

from generation.calls import Reply
from generation.calls.runner import Replies
from generation.calls.tasks import Rows
from generation.design.models import ModelSettings
from generation.engines.dialect import Dialect

RESULT_STAGE = "probe result"
_PUBLISHED = (
    *(
        "reported_model",
        "limit_parameter",
        "obeys_limit",
        "takes_seed",
        "seeds",
        "takes_top_p",
        "takes_system",
    ),
    *("probabilities", "thinks", "reports_usage", "cuts_prompts_to"),
)


def dialect_key(model: ModelSettings) -> str:
    identity = msgspec.json.encode(model.identity(), order="sorted")
    return hashlib.sha256(RESULT_STAGE.encode() + identity).hexdigest()[:32]


def stored_dialect(model: ModelSettings, replies: Replies) -> Dialect | None:
    key = dialect_key(model)
    result = replies.lookup([key]).get(key)
    return (
        msgspec.json.decode(result.text, type=Dialect) if isinstance(result, Reply) and result.text else None
    )


def probe_rows(models: Mapping[str, ModelSettings], replies: Replies) -> Iterator[Rows]:
    for name, model in models.items():
        if dialect := stored_dialect(model, replies):
            row = {column: getattr(dialect, column) for column in _PUBLISHED}
            row |= {"constrained_by": dialect.constraint, "room_to_think": dialect.room_to_think(model)}
            yield "probes", [row | {"model": name}]
