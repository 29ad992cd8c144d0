"""Tell what this user's Asch made from what came with a study, or was changed since.

A seal is a small file of marks. Only someone who can read the key in the user's cache can make a mark.
"""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.warehouse import LOGS
from generation.inputs.study_files import file_digest
from orchestration.trust.folders import cached
from orchestration.warehouse.stamps import file_identity, fingerprint


class Seal:
    def __init__(self, path: Path) -> None:
        self._path, self._anchor = path, path.with_suffix(".anchor")
        self._key = cached("seal-key", lambda _: secrets.token_bytes(32))

    def holds(self, fact: object) -> bool:
        return self._mark(fact) in self._marks()

    def write(self, *facts: object) -> None:
        self._save(set(map(self._mark, facts)))

    def add(self, fact: object) -> None:
        self._save(self._marks() | {self._mark(fact)})

    def remove(self, fact: object) -> None:
        self._save(self._marks() - {self._mark(fact)})

    def place(self) -> object:
        """A fact that is true of this folder, wherever it is moved on its disk, and of no copy."""
        if not self._anchor.exists():
            self._anchor.touch()
        return file_identity(self._anchor)

    def _marks(self) -> set[bytes]:
        return set(self._path.read_bytes().split()) if self._path.exists() else set()

    def _save(self, marks: set[bytes]) -> None:
        unfinished = self._path.with_suffix(".new")
        unfinished.write_bytes(b"\n".join(sorted(marks)))
        unfinished.replace(self._path)

    def _mark(self, fact: object) -> bytes:
        return hmac.new(self._key, fingerprint(fact).encode(), "sha256").hexdigest().encode()


@contextmanager
def sealed_database(path: Path) -> Iterator[None]:
    """Delete a disposable database unless it is as this user's Asch left it, and seal it again after use."""
    seal, files = Seal(path.with_suffix(".seal")), [Path(f"{path}{log}") for log in LOGS]

    def identity() -> object:
        return [file_identity(file) for file in files]

    def content() -> object:
        """Slow to find, so asked only of files that were written or copied."""
        return [file_digest(file) for file in files]

    in_use = ("in use", seal.place())  # what a killed run leaves, so that its fits are not lost
    if not (seal.holds(in_use) or seal.holds(identity()) or seal.holds(content())):
        for file in files:
            file.unlink(missing_ok=True)
    seal.add(in_use)
    try:
        yield
    finally:
        if seal.holds(identity()):
            seal.remove(in_use)
        else:
            seal.write(identity(), content())
