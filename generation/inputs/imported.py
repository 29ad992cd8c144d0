"""Answers that were made elsewhere, as the stages see them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from generation.calls import Failure
from generation.calls.tasks import Place, Row

QuestionKey = tuple[str, str]  # its dataset and id


class ImportedAnswer(NamedTuple):
    place: Place
    text: str | None
    block: str | None
    cut_off: bool
    failure: Failure | None
    stage: str | None = None  # under which a failure is counted, if not Round 1's or Round 2's
    tokens: Mapping[str, int] = {}


class ImportedAnswers(NamedTuple):
    by_question: dict[QuestionKey, tuple[ImportedAnswer, ...]] = {}
    wrong_candidates: dict[QuestionKey, str] = {}  # what wrong peers said, where the file tells
    models: dict[str, str] = {}  # the model behind each generator, where it is known
    arms: Sequence[Row] = ()  # a debate's rounds, which only its file tells
    confederates: Mapping[QuestionKey, Sequence[tuple[int, ImportedAnswer]]] = {}  # each turn with its round

    def with_debates(self, debates: "ImportedAnswers") -> "ImportedAnswers":
        by_question = self.by_question | {
            key: self.by_question.get(key, ()) + turns for key, turns in debates.by_question.items()
        }
        return debates._replace(
            by_question=by_question,
            wrong_candidates=self.wrong_candidates,
            models=debates.models | self.models,
        )
