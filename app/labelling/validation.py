"""A random sample of answers for a person to rate, and their ratings in STUDY/validation.jsonl."""

from dataclasses import dataclass
from functools import cached_property

import msgspec

from app.design import QUALITY
from app.exhibits.links import ANSWER_KEY
from app.labelling.precision import as_relation, widths_sql
from app.results import Results, Row, equals, where
from app.warehouse import literal
from generation.inputs.files import journal

# A rating is of a text, whichever sample gave it.
PLACE = ("dataset", "question_id", "generator", "arm")
KEY = (*PLACE, "answer_md5")
COLUMNS = dict.fromkeys((*KEY, "stance"), "varchar") | {"rating": "integer"}
DRAWN = {"sample": "integer", "annotator": "varchar", "drawn_for": "varchar"}
BATCH = 50
EFFECT = "of_arm || ' minus ' || minus_arm"


def effects(results: Results) -> list[str]:
    """Those that a sample can be drawn for, the paper's main one first."""
    has_texts = "(select arm from answers where answer is not null)"
    return results.values(
        f"select {EFFECT} from contrasts where of_arm in {has_texts} and minus_arm in {has_texts}"
        " group by 1 order by not bool_or(component = 'net' and context = 'wrong'), min(position)"
    )


@dataclass(frozen=True)
class Validation:
    results: Results
    annotator: str
    effect: str | None = None
    """One of `effects`, to draw only the answers that bear on it."""

    @property
    def rubric(self) -> Row:
        return self.results.design.rubrics[QUALITY]

    @cached_property
    def _rubric_md5(self) -> str:
        return journal.rubric_digest(self.rubric["instruction"], self.rubric["levels"])

    @cached_property
    def _everyones(self) -> list[Row]:
        entries = journal.answer_ratings(self.results.folder / journal.ANSWER_RATINGS, self._rubric_md5)
        return [msgspec.structs.asdict(entry) for entry in entries]

    @cached_property
    def _mine(self) -> list[Row]:
        return [entry for entry in self._everyones if entry["annotator"] == self.annotator]

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Row]:
        """Those of this sample. To skip an answer that another sample drew would bias it."""
        return {self._key(entry): entry for entry in self._mine if entry["drawn_for"] == self.effect}

    def _key(self, row: Row) -> tuple[str, ...]:
        return tuple(row[column] for column in ((*KEY, "sample") if self.effect else KEY))

    def sample(self) -> list[Row]:
        """Answers in a fixed random order, a batch further than the person has got."""
        key = ", ".join(ANSWER_KEY)
        size = BATCH * (len(self._entries) // BATCH + 1)
        chosen, shuffled = self._changed_answers(self.effect) if self.effect else self._distinct_answers()
        drawn = f"select {key} from answers {chosen} order by {shuffled} limit {size}"
        return self.results.rows(
            f"select {key}, md5(answer) as answer_md5 from answers semi join ({drawn}) using ({key})"
            f" order by {shuffled}"
        )

    @staticmethod
    def _changed_answers(effect: str) -> tuple[str, str]:
        """The clauses that choose and order them. Both arms' answers come together, in either order."""
        pair = "dataset, question_id, generator, sample"
        arms = f"select unnest([of_arm, minus_arm]) from contrasts where {EFFECT} = {literal(effect)}"
        differ = f"count(distinct text_arm) over (partition by {pair}) = 2"
        return (
            f"where arm in ({arms}) and answer is not null qualify {differ}",
            f"md5(json_array({pair})), md5(json_array({pair}, arm))",
        )

    def _distinct_answers(self) -> tuple[str, str]:
        shuffled = f"hash(concat_ws('/', {', '.join(PLACE)}, nullif(sample, 1)))"
        distinct = "where arm = text_arm and answer is not null"
        if self.results.values("select 1 from answers where sample > 1 limit 1"):
            same_text = "partition by dataset, question_id, generator, hash(answer)"
            distinct += f" qualify sample = min(sample) over ({same_text})"
        return distinct, shuffled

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
        return self._entries.get(self._key(item))

    def save(self, item: Row, rating: int | None, stance: str | None) -> None:
        """A rating of None withdraws the entry."""
        entry = {
            "rating": rating,
            "stance": stance,
            "annotator": self.annotator,
            "rubric_md5": self._rubric_md5,
            "drawn_for": self.effect,
            "sample": item["sample"] if self.effect else None,
        }
        checked = msgspec.convert(item | entry, journal.AnswerRating)
        journal.append(self.results.folder / journal.ANSWER_RATINGS, checked)

    @cached_property
    def _with_ratings(self) -> str:
        by_text = {tuple(entry[column] for column in KEY): entry for entry in self._mine}
        return f"with my_ratings as ({as_relation(by_text.values(), COLUMNS)})\n"

    def rated(self) -> list[Row]:
        """The person's ratings of answers that the study still holds."""
        return self.results.rows(self._with_ratings + "from answers_rated_by_user('my_ratings')")

    @property
    def agreement_sql(self) -> str:
        return self._with_ratings + "from agreement_with_user('my_ratings')"

    @property
    def widths_sql(self) -> str:
        """Of this sample's effect, or of all."""
        contrast = f"from contrasts where {EFFECT} = {literal(self.effect or '')}"
        chosen = f"semi join ({contrast}) using (context, component)"
        keys, entered = (
            "dataset, generator, context, component",
            as_relation(self._everyones, COLUMNS | DRAWN),
        )
        return widths_sql("effects_by_people", keys, "human_ratings", entered, chosen if self.effect else "")
