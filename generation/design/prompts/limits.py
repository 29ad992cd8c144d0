"""A limit on the work of one rendering, so that a study's template can neither hang nor fill the memory.

Jinja's sandbox has none. Here every value that a template computes is charged by its size.
"""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from jinja2 import Environment, Template, nodes, pass_context
from jinja2.runtime import Context

BASE_CHARACTERS = 5_000_000
PASSES_OVER_INPUT = 50
CHARACTERS_PER_STEP = 25
# A template of these alone does a fixed amount of work.
PLAIN = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem),
    *(nodes.If, nodes.CondExpr, nodes.Not, nodes.And, nodes.Or, nodes.Compare, nodes.Operand),
)


class _Meter:
    def __init__(self, variables: Mapping[str, object]) -> None:
        self._variables, self._spent = variables, 0

    @cached_property
    def _limit(self) -> int:
        return BASE_CHARACTERS + PASSES_OVER_INPUT * len(str(self._variables))

    def spend(self, characters: int) -> None:
        self._spent += characters
        if self._spent > BASE_CHARACTERS and self._spent > self._limit:
            raise OverflowError("it loops or writes far more than any prompt needs")

    def charge(self, value: object) -> None:
        self.spend(CHARACTERS_PER_STEP + (len(value) if isinstance(value, str | bytes) else 0))
        if isinstance(value, dict | list | tuple | range):
            for item in value.items() if isinstance(value, dict) else value:
                self.charge(item)


_meter: ContextVar[_Meter] = ContextVar("meter")


@pass_context  # or Jinja would compute constants while it compiles, before there is a meter
def _charged(_: Context, value: Any, role: str) -> Any:
    meter = _meter.get()
    meter.charge(value)
    if role == "argument" and isinstance(value, int):  # it may be a width to pad to
        meter.spend(abs(value))
    if role == "iter" and isinstance(value, str):
        meter.spend(CHARACTERS_PER_STEP * len(value))
    return value


@pass_context
def _times(_: Context, left: Any, right: Any) -> Any:
    for repeated, count in ((left, right), (right, left)):
        if isinstance(count, int):
            _meter.get().spend(
                count.bit_length() if isinstance(repeated, int | float) else len(repeated) * max(count, 0)
            )
    return left * right


@pass_context
def _power(_: Context, base: Any, exponent: Any) -> Any:
    _meter.get().spend(int(base).bit_length() * abs(int(exponent)))
    return base**exponent


def _filter(name: str, value: nodes.Node, argument: nodes.Node) -> nodes.Filter:
    return nodes.Filter(value, f"asch {name}", [argument], [], None, None, lineno=value.lineno)


def _metered(node: nodes.Node) -> nodes.Node:
    for field, value in node.iter_fields():
        children = [
            _metered_child(child, node, field) if isinstance(child, nodes.Node) else child
            for child in (value if isinstance(value, list) else [value])
        ]
        setattr(node, field, children if isinstance(value, list) else children[0])
    if isinstance(node, nodes.Mul | nodes.Pow):
        return _filter(node.operator, node.left, node.right)
    return node


def _metered_child(child: nodes.Node, parent: nodes.Node, field: str) -> nodes.Node:
    child = _metered(child)
    is_syntax = (
        field in ("target", "call", "filter")
        or getattr(child, "ctx", "load") != "load"
        or isinstance(child, nodes.Slice)
        or (isinstance(child, nodes.Filter) and _filters_a_block(child))
    )
    if is_syntax or not isinstance(child, nodes.Expr):
        return child
    is_argument = field == "args" or isinstance(parent, nodes.Keyword)
    return _filter("charged", child, nodes.Const("argument" if is_argument else field))


def _filters_a_block(node: nodes.Filter) -> bool:
    return node.node is None or (isinstance(node.node, nodes.Filter) and _filters_a_block(node.node))


class LimitedTemplate(Template):
    def render(self, *args: Any, **kwargs: Any) -> str:
        _meter.set(_Meter(dict(*args, **kwargs)))
        return super().render(*args, **kwargs)


def _is_plain(node: nodes.Node, example: Mapping[str, object]) -> bool:
    """One loop over a list that Asch gives, as of a block's statements, is plain too."""
    if isinstance(node, nodes.For) and isinstance(node.iter, nodes.Name):
        return isinstance(example.get(node.iter.name), list) and node.find(nodes.For) is None
    return isinstance(node, PLAIN)


def only_printed(tree: nodes.Template, example: Mapping[str, object], variable: str) -> bool:
    """Whether the variable's text can do nothing but stand, as it is, in what the template writes."""
    uses = [node for node in tree.find_all(nodes.Name) if node.name == variable]
    printed = {id(node) for output in tree.find_all(nodes.Output) for node in output.nodes}
    return _is_all_plain(tree, example) and all(id(use) in printed for use in uses)


def _is_all_plain(tree: nodes.Template, example: Mapping[str, object]) -> bool:
    return all(_is_plain(node, example) for node in tree.find_all(nodes.Node))


def limited_template(
    environment: Environment, tree: nodes.Template, example: Mapping[str, object]
) -> Template:
    """Changes `tree`, so that nothing unmetered is computed from it later either."""
    if _is_all_plain(tree, example):
        return environment.from_string(tree)
    environment.filters.update({"asch charged": _charged, "asch *": _times, "asch **": _power})
    _metered(tree).set_environment(environment)
    return environment.from_string(tree, template_class=LimitedTemplate)
