"""The files that a user's query may touch: it reads those that it names, and writes only new ones."""

import glob
import os
import re
from itertools import groupby, pairwise
from pathlib import Path

import duckdb

from app.own_files import OWN_FILES
from app.warehouse import LOGS
from generation.errors import InputError
from orchestration.trust.folders import PRIVATE

QUOTED = re.compile(r"'(?:[^']|'')*'|\"(?:[^\"]|\"\")*\"")
READ_ONLY = re.compile(r"[(,] read_only( true)? [,)]")
NOT_FILES = ("/dev/stdout", "/dev/stderr", "/dev/null", ":memory:")


def query_files(query: str) -> tuple[list[str], list[str]]:
    """The files and the folders to open to the query. DuckDB refuses any that is not found here."""
    files, targets = [], []
    for statement in _statements(query):
        targets += [_new_path(token) for token in _targets(statement)]
        for name in filter(None, map(_unquoted, statement)):
            # Path.glob takes no absolute pattern.
            if found := glob.glob(os.path.expanduser(name), recursive="**/" in name):  # noqa: PTH111, PTH207
                files += [name, *found]
    folders = [target for target in targets if target not in NOT_FILES]
    return [name + log for name in files + targets for log in LOGS], folders


def _statements(query: str) -> list[list[str]]:
    """Each statement's tokens, without comments, and in lower case unless quoted."""
    text = query.encode()  # the tokenizer counts bytes
    starts = [*duckdb.tokenize(query), (len(text), None)]
    tokens = [
        text[start:end].decode().strip()
        for (start, kind), (end, _) in pairwise(starts)
        if kind != duckdb.token_type.comment
    ]
    tokens = [token if QUOTED.fullmatch(token) else token.lower() for token in tokens]
    return [list(statement) for is_end, statement in groupby(tokens, ";".__eq__) if not is_end]


def _targets(statement: list[str]) -> list[str]:
    """The tokens that say where the statement writes."""
    words = [word for word in statement if word not in ("database", "if", "not", "exists")]
    leads = set()
    if "copy" in words and statement[:3] != ["copy", "from", "database"]:
        leads.add("to")
    if "export" in words and "database" in statement:
        leads.add("to" if "to" in words else "export")
    if "attach" in words and not READ_ONLY.search(" ".join(words)):
        leads.add("attach")
    triples = zip(["", *words], words, words[1:], strict=False)
    return [after for before, word, after in triples if word in leads and before != "similar"]


def _unquoted(token: str) -> str | None:
    return token[1:-1].replace(token[0] * 2, token[0]) if QUOTED.fullmatch(token) else None


def _new_path(token: str) -> str:
    name = _unquoted(token)
    if name is None or re.match(r"\w+:", name):
        raise InputError("Give the file to write as one plain path in quotes, such as 'effects.csv'.")
    if name in NOT_FILES:
        return name
    given = Path(name).expanduser()
    path = given.resolve()
    if path.exists() or given.is_symlink():
        raise InputError(
            f"{name} already exists, and `asch sql` never writes over a file or into a folder. "
            "Give a new name. To read another database, attach it with (read_only)."
        )
    if PRIVATE in map(str.lower, path.parts) or path.name.lower() in OWN_FILES:
        raise InputError(f"{name} is a place that Asch keeps for its own files. Give another name.")
    return name
