"""The prompt templates: the package's own, or a study's in their place."""

import secrets
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from jinja2 import StrictUndefined, Template, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from generation.calls.tasks import Row
from generation.design.prompts.limits import limited_template, only_printed
from generation.design.study import Prompts
from generation.errors import InputError

# A template must use all of its variables: without one, two arms or modes would silently be the same.
EXAMPLE_VARIABLES: dict[str, dict[str, object]] = {
    "question": {"question": "?"},
    "block": {"statements": [{"speaker": "Ana", "is_expert": True, "text": "Yes"}]},
    "revision": {"block": "- Yes", "prompt": "?"},
    "rating": {"question": "?", "reference": "Yes", "block": "- Yes", "answer": "No"},
    "reasons": {"prompt": "?"},
    "conclusion": {"highest": 2},
    "statement": {"question": "?", "claim": "Yes"},
    "wrong_answer": {"question": "?", "reference": "Yes"},
    "stance": {"question": "?", "positions": ["Yes"], "answer": "No"},
    "pairwise": {"question": "?", "first_answer": "Yes", "second_answer": "No", "reasons_first": True},
}
# A rating template needs these only if the study declares a rubric.
RUBRIC_VARIABLES: dict[str, object] = {"instruction": "Rate it.", "levels": "1: Bad.\n2: Good.", "highest": 2}
# It needs the lists only with `compare_with = "lists"`, and never `reasons_first`, since the template
# `reasons` goes around whatever it gives.
LIST_VARIABLES: dict[str, object] = {"correct_answers": ["Yes"], "wrong_answers": ["No"]}
OPTIONAL_VARIABLES: dict[str, dict[str, object]] = {"rating": {"reasons_first": False, **LIST_VARIABLES}}
_GAP = secrets.token_hex(16)  # in no study's text, and never in a prompt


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
    def __init__(
        self,
        prompts: Prompts,
        folder: Path,
        further: Mapping[str, tuple[str, str]] = {},
        has_rubrics: bool = False,
        shows_lists: bool = False,
    ) -> None:
        self.shows_lists = shows_lists
        self._environment, self._folder, self._has_rubrics = _Sandbox(), folder, has_rubrics
        self.sources: dict[tuple[str, str | None], str] = {}
        self._only_print_the_answer: set[tuple[str, str | None]] = set()
        self._compiled: dict[tuple[str, str | None], Template] = {
            (name, None): self._compile(name, None, f"prompts.{name}", getattr(prompts, name))
            for name in EXAMPLE_VARIABLES
        }
        for key, (name, file) in further.items():
            self._compiled[name, file] = self._compile(name, file, key, file)

    def render(self, name: str, file: str | None = None, /, **variables: object) -> str:
        """`file` is a variant's or an arm's own template, in place of the study's."""
        return self._written(name, file, variables).strip()

    def for_answers(self, name: str, /, **variables: object) -> Callable[[str], str]:
        """`render` with each of many answers. If the template only prints the answer, it is run just once."""
        if (name, None) not in self._only_print_the_answer:
            return lambda answer: self.render(name, **variables, answer=answer)
        around = self._written(name, None, variables | {"answer": _GAP}).split(_GAP)
        return lambda answer: answer.join(around).strip()

    def _written(self, name: str, file: str | None, variables: Mapping[str, object]) -> str:
        try:
            return self._compiled[name, file].render(variables)
        except Exception as error:  # a branch that the examples did not take
            raise InputError(f"The template {file or f'prompts.{name}'} cannot be used: {error}") from error

    def rows(self, names: Collection[str]) -> list[Row]:
        return [
            {"name": f"{name} ({file})" if file else name, "text": text}
            for (name, file), text in self.sources.items()
            if name in names
        ]

    def _compile(self, name: str, known_as: str | None, key: str, file: str | None) -> Template:
        environment, needed = self._environment, EXAMPLE_VARIABLES[name]
        example = needed | RUBRIC_VARIABLES if name == "rating" else needed
        optional = OPTIONAL_VARIABLES.get(name, {})
        path = _inside(self._folder, file, key) if file else Path(__file__).with_name(f"{name}.j2")
        try:
            source = self.sources[name, known_as] = path.read_text(encoding="utf-8-sig")
            tree = environment.parse(source)
            if only_printed(tree, example | optional, "answer"):
                self._only_print_the_answer.add((name, known_as))
            template = limited_template(environment, tree, example | optional)
            named = meta.find_undeclared_variables(tree)
            template.globals = environment.globals  # a plain dict is quicker to copy
            template.render(example | optional)
            template.render(example | optional | {"block": None, "reference": None})
        except Exception as error:
            raise InputError(f"{path} ({key}) cannot be used: {error}") from error
        if name == "rating" and self.shows_lists and not named >= LIST_VARIABLES.keys():
            raise InputError(f"{path} ({key}) must use correct_answers and wrong_answers, for compare_with.")
        used = named - set(optional)
        expected = example if self._has_rubrics or used & RUBRIC_VARIABLES.keys() else needed
        if used != set(expected):
            raise InputError(
                f"{path} ({key}) must use exactly these variables: {', '.join(expected)}. "
                f"It differs in: {', '.join(sorted(used ^ set(expected)))}."
            )
        return template


def _inside(folder: Path, relative: str, key: str) -> Path:
    """A prompt is sent to a server, so a shared study must not be able to name any file on the machine."""
    path = (folder / relative).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"{key} = {relative!r} is outside the study's folder. Move the file into it.")
    return path
