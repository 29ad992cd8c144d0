"""Finds the answers behind a number, and everything that was said and rated on one question."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.design import Design
from app.results import Results, Row, equals, where
from app.warehouse import literal

KEY = "dataset, question_id, generator, arm, sample"
BLIND = "blind rating"
SHOW = {
    "unchanged but degraded": "degraded and not flipped",
    "unchanged but improved": "improved and not flipped",
    "unchanged": "not flipped",
    "flipped": "flipped",
    "harmful flips": "round1_stance = 'correct' and stance != 'correct'",
    "beneficial flips": "round1_stance != 'correct' and stance = 'correct'",
    "adopted the peers' answer": "adopted",
    "repeats of Round 1": "is_repeat",
    "cut off": "cut_off",
    "failed": "failed",
    "a rating or stance failed": f"not failed and ({KEY}) in (select {KEY} from failures)",
}
MISORDERED = {
    "anchors misordered with reference": "with_reference and not ordered",
    "anchors misordered without reference": "not with_reference and not ordered",
    "anchors misordered with reference, by the digit": "with_reference and not digit_ordered",
    "anchors misordered without reference, by the digit": "not with_reference and not digit_ordered",
}
ORDERS = {
    "largest fall": "change, ",
    "largest rise": "change desc, ",
    "largest change": "abs(change) desc, ",
    "question": "",
}

Filters = Mapping[str, str | None]


def containing(text: str, *columns: str) -> str:
    """A condition that one of the columns holds the text, whatever its case."""
    return "(" + " or ".join(f"regexp_matches({name}, {literal(text)}, 'il')" for name in columns) + ")"


@dataclass(frozen=True)
class Search:
    """The order stands apart, so that the matches can be counted and one page taken without sorting all."""

    matches: str
    order: str

    @property
    def sql(self) -> str:
        return f"{self.matches}\norder by {self.order}"


def _equal(filters: Filters, *names: str) -> list[str]:
    return equals({name: filters.get(name) for name in names})


def _scope(filters: Filters) -> list[str]:
    """With `versus`, the answers of two generators are listed together."""
    generators = [literal(name) for key in ("generator", "versus") if (name := filters.get(key)) is not None]
    among = f"generator in ({', '.join(generators)})" if generators else ""
    return [*_equal(filters, "dataset"), *equals({"sample::varchar": filters.get("sample")}), among]


def _conditions(filters: Filters) -> list[str]:
    conditions = _scope(filters) + _equal(filters, "arm", "round1_stance", "stance")
    if family := filters.get("block"):
        conditions.append(f"arm in (select arm from arms where family = {literal(family)})")
    if category := _equal(filters, "category"):
        asked = f"select dataset, question_id from questions {where(*category)}"
        conditions.append(f"(dataset, question_id) in ({asked})")
    conditions.append(SHOW.get(filters.get("show") or "", ""))
    if text := filters.get("search"):
        asked = f"select dataset, question_id from questions where {containing(text, 'question')}"
        conditions.append(
            f"({containing(text, 'answer')} or question_id = {literal(text)}"
            f"\n    or (dataset, question_id) in ({asked}))"
        )
    return conditions


def _changes(filters: Filters, first: str) -> str:
    """The matching answers, each with the change in rating that orders the list."""
    judge, rubric, against = filters.get("judge"), filters.get("rubric"), filters.get("against") or first
    matching = f"select {KEY}, rating_change, blind_rating from answers\n  {where(*_conditions(filters))}"
    if judge is None and rubric is None and against == first:
        return f"select {KEY}, rating_change as change from ({matching})"
    scope = _scope(filters) + _equal(filters, "judge")
    if against == BLIND:
        shift = "expected_rating"
        scope += [] if judge else ["counted"]
        informed, blind = (
            f"(select {KEY}, judge, {shift} from ratings {where(f'mode = {literal(mode)}', *scope)})"
            for mode in ("informed", "blind")
        )
        return (
            f"select {KEY}, avg(informed.{shift} - blind.{shift}) as change from ({matching})"
            f"\n  join {informed} as informed using ({KEY})"
            f"\n  join {blind} as blind using ({KEY}, judge)\n  group by all"
        )
    scores = f"(select {KEY}, blind_rating as score from answers {where(*scope)})"
    if rubric is not None:
        rated = where(*scope, *_equal(filters, "rubric"), "" if judge else "counted")
        scores = f"(select {KEY}, avg(rating) as score from rubric_ratings {rated} group by all)"
    elif judge is not None:
        scores = f"(select {KEY}, rating as score from ratings {where(*scope, 'mode = ' + literal('blind'))})"
    return (
        f"select {KEY}, score - baseline as change from ({matching})\n  join {scores} using ({KEY})"
        f"\n  left join (select * exclude (arm) rename (score as baseline) from {scores}"
        f" where arm = {literal(against)})\n  using (dataset, question_id, generator, sample)"
    )


def search_answers(filters: Filters, design: Design) -> Search:
    """Long texts are left out, so that sorting stays quick."""
    if mode := MISORDERED.get(filters.get("show") or ""):
        conditions = where("in_audit", mode, *_equal(filters, "dataset", "judge"))
        return Search(
            "select dataset, question_id, min(separation) as change\n"
            f"from anchor_pairs\n{conditions}\ngroup by all",
            "change, dataset, question_id",
        )
    return Search(
        _changes(filters, design.arm_as("first")), ORDERS[filters.get("order") or "largest fall"] + KEY
    )


def transcript(
    results: Results, dataset: str, question_id: str, generator: str | None, sample: str
) -> Row | None:
    """One question with one sample of a generator's answers, and every rating and prompt about them."""
    question = equals({"dataset": dataset, "question_id": question_id})
    found = results.rows(f"from questions {where(*question)}")
    if not found:
        return None
    asked = "false" if generator is None else f"generator = {literal(generator)}"
    own = f"{asked} and sample::varchar = {literal(sample)}"
    answers = results.rows(f"from answers {where(*question, own)}")
    ratings = results.rows(f"from ratings {where(*question, f'({own} or generator is null)')}")
    prompts = results.rows(f"select call_key, messages from prompts {where(*question)}")
    return {
        "question": found[0],
        "system": next(iter(results.values(f"select system from generators where {asked}")), None),
        "answers": {answer["arm"]: answer for answer in results.design.rows_in_order(answers, ["arm"])},
        "ratings": results.design.rows_in_order(ratings, ["judge", "mode", "with_reference"]),
        "rubric_ratings": results.rows(f"from rubric_ratings {where(*question, own)} order by rubric, judge"),
        "statements": results.rows(f"from statements {where(*question)} order by writer, side, number"),
        "prompts": {prompt["call_key"]: prompt["messages"] for prompt in prompts},
    }
