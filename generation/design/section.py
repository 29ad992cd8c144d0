"""What every table of the study file has in common."""

import re
from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

Item = TypeVar("Item")


class Section(BaseModel):
    """A table of the study file."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, hide_input_in_errors=True
    )


def distinct(items: list[Item]) -> list[Item]:
    for item in items:
        if items.count(item) > 1:
            raise ValueError(f"names {item!r} twice; list it once")
    return items


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.\-]{0,79}$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[list[str], AfterValidator(distinct)]


def refuse_taken(table: str, names: Iterable[str], taken: Iterable[str]) -> None:
    """Letter case and punctuation do not tell names apart, since imported files are read without them."""
    owners = {_letters(name): name for name in taken}
    for name in names:
        if (owner := owners.get(_letters(name))) is not None:
            raise ValueError(f"[{table}.{name}]: the name {owner!r} is taken; choose another")
        owners[_letters(name)] = name


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
