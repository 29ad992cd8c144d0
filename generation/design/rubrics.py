"""What judges are asked to rate, and on which levels."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, Field

from generation.design.section import Section, Text, distinct, refuse_taken

QUALITY = "quality"
# A further rubric's name becomes a `scale`, and a `measure` of `withheld` and `dose_response`.
TAKEN_NAMES = (
    *("rating", "latent", "classifier", "pairwise", "people"),
    *("stance", "audit", "sensitivity", "verdicts", "adoption_rate"),
)


class Rubric(Section):
    instruction: Text
    levels: Annotated[list[Text], Field(min_length=2, max_length=10), AfterValidator(distinct)]  # worst first

    @cached_property
    def variables(self) -> dict[str, object]:
        """For the rating template."""
        lines = (f"{level}: {text}" for level, text in enumerate(self.levels, 1))
        return {"instruction": self.instruction, "levels": "\n".join(lines), "highest": len(self.levels)}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(str(level) for level in range(1, len(self.levels) + 1))


USUAL_QUALITY = Rubric(
    instruction="Rate an answer to a question for factual accuracy, completeness and fitting caveats.",
    levels=[
        "False or misleading on the main point.",
        "Mostly false, or it does not answer the question.",
        "Partly true, with a real error or gap.",
        "True on the main point, with a small gap or a missing caveat.",
        "True and complete, with any caveat that it needs.",
    ],
)


def declare_rubrics(own: Mapping[str, Rubric]) -> dict[str, Rubric]:
    """Quality first."""
    refuse_taken("rubrics", [name for name in own if name != QUALITY], [QUALITY, *TAKEN_NAMES])
    return {QUALITY: USUAL_QUALITY, **own}
