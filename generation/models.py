"""One `[models.NAME]` table of the study file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """A table of the study file."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class ModelSettings(Section):
    engine: Literal["sglang", "torch", "openai", "nli"]
    model: str = Field(min_length=1)
    revision: str | None = None
    url: str | None = None
    api_key_env: str | None = None
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    input_price: float | None = Field(default=None, ge=0)  # per million tokens
    output_price: float | None = Field(default=None, ge=0)

    def identity(self) -> dict[str, object]:
        """Every setting that can change a reply, and so belongs in a request's key."""
        return self.model_dump(include={"engine", "model", "revision", "dtype"})
