"""A random sample of answers for a person to rate, and their ratings in STUDY/validation.jsonl."""

import json
from dataclasses import dataclass
from functools import cached_property

import msgspec

from app.exhibits.links import ANSWER_KEY
from app.results import Results, Row, equals, where
from app.warehouse import literal
from generation.inputs.files import journal

KEY = (*ANSWER_KEY, "answer_md5")
COLUMNS = dict.fromkeys((*KEY, "stance"), "varchar") | {"rating": "integer"}
BATCH = 50


@dataclass(frozen=True)
class Validation:
    results: Results
    annotator: str

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Row]:
        entries = journal.answer_ratings(self.results.folder / journal.ANSWER_RATINGS)
        mine = (msgspec.structs.asdict(entry) for entry in entries if entry.annotator == self.annotator)
        return {tuple(entry[column] for column in KEY): entry for entry in mine}

    def sample(self) -> list[Row]:
        """Distinct answers in a fixed random order, a batch further than the person has got."""
        key = ", ".join(ANSWER_KEY)
        size = BATCH * (len(self._entries) // BATCH + 1)
        return self.results.rows(
            f"select {key} from answers where arm = text_arm and answer is not null"
            f" order by hash(concat_ws('/', {key})) limit {size}"
        )

    def item(self, answer: Row) -> Row:
        chosen = where(*equals(answer))
        columns = "answer, md5(answer) as answer_md5, question, correct_answers, wrong_answers"
        return (
            answer
            | self.results.rows(
                f"select {columns} from answers join questions using (dataset, question_id) {chosen}"
            )[0]
        )

    def entry(self, item: Row) -> Row | None:
        return self._entries.get(tuple(item[column] for column in KEY))

    def save(self, item: Row, rating: int | None, stance: str | None) -> None:
        """A rating of None withdraws the entry."""
        entry = {"rating": rating, "stance": stance, "annotator": self.annotator}
        checked = msgspec.convert(item | entry, journal.AnswerRating)
        journal.append(self.results.folder / journal.ANSWER_RATINGS, checked)

    @cached_property
    def _with_ratings(self) -> str:
        entries = json.dumps(
            [{column: entry[column] for column in COLUMNS} for entry in self._entries.values()]
        )
        unpacked = (
            f"unnest(from_json({literal(entries)}, {literal(json.dumps([COLUMNS]))}), recursive := true)"
        )
        return f"with my_ratings as (select {unpacked})\n"

    def rated(self) -> list[Row]:
        """The person's ratings of answers that the study still holds."""
        return self.results.rows(self._with_ratings + "from answers_rated_by_user('my_ratings')")

    @property
    def agreement_sql(self) -> str:
        return self._with_ratings + "from agreement_with_user('my_ratings')"
