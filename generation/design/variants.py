"""A generator is a model, asked in one way. A variant is any way but the study's usual one."""

from pydantic import Field

from generation.design.section import Section, Text


class GeneratorPrompts(Section):
    """Only the templates that a generator sees: variants must be judged alike to be compared."""

    question: str | None = None
    block: str | None = None
    revision: str | None = None


class Variant(Section):
    of: str
    system: Text | None = None
    prompts: GeneratorPrompts = GeneratorPrompts()
    temperature: float | None = Field(default=None, ge=0, le=2)
