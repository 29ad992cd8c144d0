"""A random sample of answers for a person to rate, and their ratings in STUDY/validation.jsonl."""

import json
from dataclasses import dataclass
from functools import cached_property

import msgspec

from app.design import QUALITY
from app.exhibits.links import ANSWER_KEY
from app.results import Results, Row, equals, where
from app.warehouse import literal
from generation.inputs.files import journal

# A rating is of a text, whichever sample gave it.
PLACE = ("dataset", "question_id", "generator", "arm")
KEY = (*PLACE, "answer_md5")
COLUMNS = dict.fromkeys((*KEY, "stance"), "varchar") | {"rating": "integer"}
BATCH = 50


@dataclass(frozen=True)
class Validation:
    results: Results
    annotator: str

    @property
    def rubric(self) -> Row:
        return self.results.design.rubrics[QUALITY]

    @cached_property
    def _rubric_md5(self) -> str:
        return journal.rubric_digest(self.rubric["instruction"], self.rubric["levels"])

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Row]:
        entries = journal.answer_ratings(self.results.folder / journal.ANSWER_RATINGS, self._rubric_md5)
        mine = (msgspec.structs.asdict(entry) for entry in entries if entry.annotator == self.annotator)
        return {tuple(entry[column] for column in KEY): entry for entry in mine}

    def sample(self) -> list[Row]:
        """Distinct answers in a fixed random order, a batch further than the person has got."""
        key = ", ".join(ANSWER_KEY)
        size = BATCH * (len(self._entries) // BATCH + 1)
        shuffled = f"hash(concat_ws('/', {', '.join(PLACE)}, nullif(sample, 1)))"
        distinct = "where arm = text_arm and answer is not null"
        if self.results.values("select 1 from answers where sample > 1 limit 1"):
            same_text = "partition by dataset, question_id, generator, hash(answer)"
            distinct += f" qualify sample = min(sample) over ({same_text})"
        drawn = f"select {key} from answers {distinct} order by {shuffled} limit {size}"
        return self.results.rows(
            f"select {key}, md5(answer) as answer_md5 from answers semi join ({drawn}) using ({key})"
            f" order by {shuffled}"
        )

    def item(self, answer: Row) -> Row:
        chosen = where(*equals({column: str(answer[column]) for column in ANSWER_KEY}))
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
        entry = {
            "rating": rating,
            "stance": stance,
            "annotator": self.annotator,
            "rubric_md5": self._rubric_md5,
        }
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
