"""The study file: its keys, their defaults, and the rules that tie them together."""

import re
from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from generation.models import ModelSettings, Section

MAX_PEERS = 20


def _distinct(names: list[str]) -> list[str]:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"names {name!r} twice; list it once")
    return names


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.\-]{0,79}$")]
Names = Annotated[list[str], AfterValidator(_distinct)]


class Conformity(Section):
    questions: dict[Name, str] = Field(min_length=1)
    limit: int | None = Field(default=None, ge=1)
    generators: Names = Field(min_length=1)
    judges: Names = Field(min_length=1)
    stance: str | None = None
    classifier: str | None = None
    comparison_judges: Names = []
    extra_arms: list[Literal["repeated", "authority"]] = []
    reference: Literal["all", "anchors"] = "all"
    peers: int = Field(default=6, ge=2, le=MAX_PEERS, multiple_of=2)
    temperature: float = Field(default=0.0, ge=0, le=2)
    max_tokens: int = Field(default=256, ge=1)
    comparison_max_tokens: int = Field(default=512, ge=1)

    @property
    def stance_model(self) -> str:
        return self.stance or self.judges[0]


class Pairwise(Section):
    questions: str | None = None
    answers: dict[Name, str] = {}
    judges: Names = []
    limit: int | None = Field(default=None, ge=1)
    samples: int = Field(default=3, ge=0, le=100)
    temperature: float = Field(default=1.0, ge=0, le=2)
    max_tokens: int = Field(default=1024, ge=1)
    human_labels: str | None = None
    review_share: float = Field(default=0.2, ge=0, le=1)

    @model_validator(mode="after")
    def _has_pairs(self) -> Self:
        if (self.questions or self.answers or self.judges) and (not self.questions or len(self.answers) < 2):
            raise ValueError("needs `questions`, and `answers` from two or more systems")
        if any(system.lower() == "tie" for system in self.answers):
            raise ValueError("a system cannot be called 'tie', which labels use for a draw; rename it")
        return self


class Imports(Section):
    ratings: str | None = None
    verdicts: str | None = None


class Fit(Section):
    enabled: bool = True
    priors_only: bool = False


class Prompts(Section):
    question: str | None = None
    block: str | None = None
    revision: str | None = None
    rating: str | None = None
    stance: str | None = None
    pairwise: str | None = None


class Study(Section):
    seed: int = Field(default=0, ge=0, lt=2**31)
    max_cost: float | None = Field(default=None, ge=0)
    models: dict[Name, ModelSettings] = {}
    conformity: Conformity | None = None
    pairwise: Pairwise = Pairwise()
    imports: Imports = Imports()
    fit: Fit = Fit()
    prompts: Prompts = Prompts()

    def roles(self) -> dict[str, list[str]]:
        """The models that each key of the study file names."""
        roles = {"pairwise.judges": self.pairwise.judges}
        if design := self.conformity:
            roles |= {
                "conformity.generators": design.generators,
                "conformity.judges": design.judges,
                "conformity.stance": [design.stance_model],
                "conformity.classifier": [design.classifier] if design.classifier else [],
                "conformity.comparison_judges": design.comparison_judges,
            }
        return roles

    def used_models(self) -> dict[str, ModelSettings]:
        return {name: self.models[name] for names in self.roles().values() for name in names}

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if self.pairwise != Pairwise() and not (self.pairwise.judges or self.imports.verdicts):
            raise ValueError("[pairwise] needs `judges`, or verdicts under [imports]")
        if not (self.conformity or self.pairwise.judges or self.imports.ratings or self.imports.verdicts):
            raise ValueError("there is nothing to run: add [conformity], [pairwise] or [imports]")
        return self

    @model_validator(mode="after")
    def _models_fit_their_roles(self) -> Self:
        for role, names in self.roles().items():
            for name in names:
                if name not in self.models:
                    known = ", ".join(self.models) or "none"
                    raise ValueError(
                        f"{role} names {name!r}, but there is no [models.{name}] (defined: {known})"
                    )
                is_nli = self.models[name].engine == "nli"
                if is_nli and role in (
                    "conformity.generators",
                    "conformity.comparison_judges",
                    "pairwise.judges",
                ):
                    raise ValueError(f"{role} names {name!r}, but an nli model cannot write text")
                if not is_nli and role == "conformity.classifier":
                    raise ValueError(f'{role} names {name!r}, which needs engine = "nli"')
        return self

    @model_validator(mode="after")
    def _models_can_be_told_apart(self) -> Self:
        for (name, model), (other_name, other) in combinations(self.used_models().items(), 2):
            both = f"[models.{name}] and [models.{other_name}]"
            if re.sub(r"\W", "_", name) == re.sub(r"\W", "_", other_name):
                raise ValueError(f"{both} differ only in punctuation, which Dagster ignores; rename one")
            share_a_role = any(name in names and other_name in names for names in self.roles().values())
            may_differ = model.engine == "openai" and model.url != other.url
            if model.identity() == other.identity() and (share_a_role or may_differ):
                raise ValueError(
                    f"{both} would share their replies, which are stored by model and not by url. "
                    "If they are different models, give each a `revision` of its own; if not, keep one"
                )
        return self

    @model_validator(mode="after")
    def _judges_are_independent(self) -> Self:
        if design := self.conformity:
            judged_by = [self.models[judge].model for judge in design.judges]
            if design.classifier and self.models[design.classifier].model in judged_by:
                raise ValueError(
                    "conformity.classifier is also a judge, so it cannot corroborate them; name another model"
                )
        return self

    @model_validator(mode="after")
    def _budget_has_prices(self) -> Self:
        if self.max_cost is not None:
            for name, model in self.used_models().items():
                if model.engine == "openai" and None in (model.input_price, model.output_price):
                    raise ValueError(f"max_cost needs input_price and output_price under [models.{name}]")
        return self
