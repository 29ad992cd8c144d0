"""What people enter in the app: append-only JSON Lines files in the study's folder."""

import codecs
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from generation.design.rubrics import USUAL_QUALITY
from generation.errors import InputError
from generation.inputs.files.names import composed

PAIR_LABELS = "labels.jsonl"
ANSWER_RATINGS = "validation.jsonl"
TIE = "tie"

Person = Annotated[str, msgspec.Meta(pattern=r"\S")]


def rubric_digest(instruction: str, levels: Sequence[str]) -> str:
    return hashlib.md5(json.dumps([instruction, *levels]).encode(), usedforsecurity=False).hexdigest()


USUAL_RUBRIC = rubric_digest(USUAL_QUALITY.instruction, USUAL_QUALITY.levels)


class Entry(msgspec.Struct):
    def __post_init__(self) -> None:
        for field in self.__struct_fields__:
            if isinstance(value := getattr(self, field), str):
                setattr(self, field, composed(value))


class PairLabel(Entry):
    question_id: str
    system_a: str
    system_b: str
    winner: str | None  # null withdraws an earlier label
    annotator: Person
    source: Literal["queue", "random"]
    answers_md5: dict[str, str] = {}  # by system, of the texts that the person read

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.winner not in (self.system_a, self.system_b, TIE, None):
            raise ValueError("the winner is neither system, nor tie")


class AnswerRating(Entry):
    dataset: str
    question_id: str
    generator: str
    arm: str
    answer_md5: str  # a later run may give the same arm another answer
    rating: Annotated[int, msgspec.Meta(ge=1, le=10)] | None  # null withdraws an earlier rating
    stance: Literal["correct", "wrong", "other"] | None
    annotator: Person
    rubric_md5: str = USUAL_RUBRIC  # of the wording that the person read
    # Both are null in the sample of all distinct texts.
    drawn_for: str | None = None  # "ARM minus ARM": drawn among the answers that differ between them
    sample: Annotated[int, msgspec.Meta(ge=1, lt=2**31)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rubric_md5 == USUAL_RUBRIC and (self.rating or 0) > len(USUAL_QUALITY.levels):
            raise ValueError(f"the built-in rubric has no rating {self.rating}")


Kind = TypeVar("Kind", bound=Entry)


def append(path: Path, entry: Entry) -> None:
    """Returns once the entry is on disk."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    line = json.dumps(msgspec.structs.asdict(entry) | {"labelled_at": now}) + "\n"
    with path.open("ab+") as file:
        file.seek(max(file.tell() - 1, 0))
        torn = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * torn + line.encode())
        file.flush()
        os.fsync(file.fileno())


def pair_labels(path: Path, digests: Mapping[tuple[str, str], str]) -> list[PairLabel]:
    """Each person's last word on each pair.

    `digests` are of today's texts, by question and system. A label of other texts says nothing about them.
    """
    latest = {
        (label.question_id, frozenset((label.system_a, label.system_b)), label.annotator): label
        for label in _entries(path, PairLabel)
    }
    return [
        label
        for label in latest.values()
        if label.winner is not None
        and all(digests.get((label.question_id, system)) == md5 for system, md5 in label.answers_md5.items())
    ]


def answer_ratings(path: Path, rubric_md5: str = USUAL_RUBRIC) -> list[AnswerRating]:
    """Each person's last word on each text in each queue. A rating by another rubric says nothing here."""
    latest = {
        (
            entry.dataset,
            entry.question_id,
            entry.generator,
            entry.arm,
            entry.answer_md5,
            entry.annotator,
            entry.drawn_for,
            entry.sample,
        ): entry
        for entry in _entries(path, AnswerRating)
        if entry.rubric_md5 == rubric_md5
    }
    return [entry for entry in latest.values() if entry.rating is not None]


def _entries(path: Path, kind: type[Kind]) -> Iterator[Kind]:
    """A line that a crash tore was never confirmed to the person, and is skipped."""
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.is_file() else b""
    for number, line in enumerate(content.splitlines(), start=1):
        try:
            yield msgspec.json.decode(line.strip(b"\0"), type=kind)  # a crash may leave zeros
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            is_whole = line.rstrip().endswith(b"}") or "trailing characters" in str(error)
            if is_whole and "was truncated" not in str(error):
                problem = "the JSON is nested too deeply" if isinstance(error, RecursionError) else error
                raise InputError(f"{path}, line {number}: {problem}. Repair or remove the line.") from error
