"""HTML from templates that escape every value, so that models' and users' text stays text."""

import difflib
import json
import re
from pathlib import Path

import jinja2

from app.display.tables import heading, written
from app.display.vocabulary import plain_name, terms_in

TEMPLATES = Path(__file__).with_name("templates")
# Splits a finding into prose, a figure and its interval, in turn.
FIGURE = re.compile(r"([-+×]?[\d.,]+%?)( \((?:(?:[\d.]+%|adjusted) interval |\S+ to [-+×\d])[^)]*\)†?)")


def word_diff(before: str, after: str) -> list[tuple[str, str]]:
    """Runs of text, each marked `same`, `del` or `ins`."""
    old, new = (re.findall(r"\s*\w+|\s*[^\w\s]|\s+", text) for text in (before, after))
    runs = []
    for change, old_from, old_to, new_from, new_to in difflib.SequenceMatcher(None, old, new).get_opcodes():
        removed, added = "".join(old[old_from:old_to]), "".join(new[new_from:new_to])
        runs += [("same", added)] if change == "equal" else [("del", removed), ("ins", added)]
    return [(kind, text) for kind, text in runs if text]


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals |= {"word_diff": word_diff, "written": written, "split_figures": FIGURE.split}
_environment.globals["terms_in"] = terms_in
_environment.filters |= {"heading": heading, "from_json": json.loads, "plain_name": plain_name}


def render(template: str, **values: object) -> str:
    return _environment.get_template(f"{template}.html").render(values)
