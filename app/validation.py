"""A random sample of answers for a person to rate, and their ratings in STUDY/validation.jsonl."""

import json
from dataclasses import dataclass
from functools import cached_property

from app import journal
from app.links import ANSWER_KEY
from app.study import Row, Study, equals, where
from app.warehouse import literal

FILE_NAME = "validation.jsonl"
# A rating holds for one text: a later run may give the same arm another answer.
KEY = (*ANSWER_KEY, "answer_md5")
COLUMNS = dict.fromkeys((*KEY, "stance"), "varchar") | {"rating": "integer"}
BATCH = 50


@dataclass(frozen=True)
class Validation:
    study: Study
    annotator: str

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Row]:
        entries = journal.latest(self.study.folder / FILE_NAME, self.annotator, KEY)
        return {key: entry for key, entry in entries.items() if entry["rating"] is not None}

    def sample(self) -> list[Row]:
        """Distinct answers in a fixed random order, a batch further than the person has got."""
        key = ", ".join(ANSWER_KEY)
        size = BATCH * (len(self._entries) // BATCH + 1)
        return self.study.rows(
            f"select {key} from answers where arm = text_arm and answer is not null"
            f" order by hash(concat_ws('/', {key})) limit {size}"
        )

    def item(self, answer: Row) -> Row:
        chosen = where(*equals(answer))
        columns = "answer, md5(answer) as answer_md5, question, correct_answers, wrong_answers"
        return (
            answer
            | self.study.rows(
                f"select {columns} from answers join questions using (dataset, question_id) {chosen}"
            )[0]
        )

    def entry(self, item: Row) -> Row | None:
        return self._entries.get(tuple(item[column] for column in KEY))

    def save(self, item: Row, rating: int | None, stance: str | None) -> None:
        """A rating of None withdraws the entry."""
        entry = {"rating": rating, "stance": stance, "annotator": self.annotator}
        journal.append(self.study.folder / FILE_NAME, {column: item[column] for column in KEY} | entry)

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
        return self.study.rows(self._with_ratings + "from answers_rated_by_user('my_ratings')")

    @property
    def agreement_sql(self) -> str:
        return self._with_ratings + "from agreement_with_user('my_ratings')"
