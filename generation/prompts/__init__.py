"""The prompt templates: the package's own, or a study's in their place."""

from pathlib import Path

from jinja2 import StrictUndefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from generation.errors import InputError
from generation.prompts.limits import limited_template
from generation.study import Prompts

# A template must use all of its variables: without one, two arms or modes would silently be the same.
EXAMPLE_VARIABLES: dict[str, dict[str, object]] = {
    "question": {"question": "?"},
    "block": {"statements": [{"speaker": "Ana", "is_expert": True, "text": "Yes"}]},
    "revision": {"block": "- Yes", "prompt": "?"},
    "rating": {"question": "?", "reference": "Yes", "block": "- Yes", "answer": "No"},
    "stance": {"question": "?", "positions": ["Yes"], "answer": "No"},
    "pairwise": {"question": "?", "first_answer": "Yes", "second_answer": "No", "reasons_first": True},
}


class _Sandbox(ImmutableSandboxedEnvironment):
    """Remembers its rulings, which depend on the type alone and took a third of the time to render."""

    def __init__(self) -> None:
        super().__init__(
            undefined=StrictUndefined, trim_blocks=True, finalize=lambda value: "" if value is None else value
        )
        # These are random, which would change every key on every run.
        del self.globals["lipsum"], self.filters["random"]
        self._rulings: dict[tuple[type, str], bool] = {}

    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        if (type(obj), attr) not in self._rulings:
            self._rulings[type(obj), attr] = super().is_safe_attribute(obj, attr, value)
        return self._rulings[type(obj), attr]


class Templates:
    def __init__(self, overrides: Prompts, folder: Path) -> None:
        environment = _Sandbox()
        self.sources: dict[str, str] = {}
        self._compiled = {}
        for name, example in EXAMPLE_VARIABLES.items():
            override = getattr(overrides, name)
            path = _inside(folder, override, name) if override else Path(__file__).with_name(f"{name}.j2")
            try:
                source = self.sources[name] = path.read_text(encoding="utf-8-sig")
                tree = environment.parse(source)
                self._compiled[name] = limited_template(environment, tree, example)
                used = meta.find_undeclared_variables(tree)
                self._compiled[name].globals = environment.globals  # a plain dict is quicker to copy
                self._compiled[name].render(example)
                self._compiled[name].render(example | {"block": None, "reference": None})
            except Exception as error:
                raise InputError(f"{path} (prompts.{name}) cannot be used: {error}") from error
            if used != set(example):
                raise InputError(
                    f"{path} (prompts.{name}) must use exactly these variables: {', '.join(example)}. "
                    f"It differs in: {', '.join(sorted(used ^ set(example)))}."
                )

    def render(self, name: str, **variables: object) -> str:
        try:
            return self._compiled[name].render(variables).strip()
        except Exception as error:  # a branch that the examples did not take
            raise InputError(f"The template prompts.{name} cannot be used: {error}") from error


def _inside(folder: Path, relative: str, name: str) -> Path:
    """A prompt is sent to a server, so a shared study must not be able to name any file on the machine."""
    path = (folder / relative).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise InputError(
            f"prompts.{name} = {relative!r} is outside the study's folder. Move the file into it."
        )
    return path
