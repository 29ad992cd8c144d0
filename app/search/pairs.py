"""Finds the pairs behind a number, and what judges and people said about one of them."""

from dataclasses import dataclass

from app.results import Results, Row, equals, where
from app.search.found import Filters, Search, containing, matching
from app.search.replies import MEASURE as REPLIES
from app.warehouse import literal

KEY = "question_id, system_a, system_b, judge"


@dataclass(frozen=True)
class Measure:
    value: str
    figure: str
    description: str
    listed: str = ""
    """Which pairs to list, if not all that have a value."""
    by_order: bool = False
    """A method that shows one order has a verdict for each, and the orders weigh the same."""


def _slots(first: str, second: str) -> str:
    return f"((a_first = '{first}')::integer + (b_first = '{second}')::integer) / 2"


SHOW = {
    "order changed the verdict": Measure(
        "(a_first != b_first)::integer",
        "conflict rate",
        "The verdict changed with the order, among pairs judged in both.",
        "value = 1",
    ),
    "people disagree": Measure(
        "(outcome = people)::integer",
        "agreement",
        "The verdict is not people's, among those on labelled pairs.",
        "value = 0",
        by_order=True,
    ),
    "a judgment failed": Measure("(failed > 0)::integer", "share", "A judgment failed.", "value = 1"),
}
MEASURES = {
    "win rate": Measure(
        "case outcome when 'a' then 1 when 'tie' then 0.5 when 'b' then 0 end",
        "win rate",
        "1 where system a wins, and a half for a tie.",
        by_order=True,
    ),
    "first slot's advantage": Measure(
        f"{_slots('a', 'b')} - {_slots('b', 'a')}",
        "mean",
        "Wins of the answer shown first minus wins of the answer shown second, over both orders.",
    ),
    "first slot's wins": Measure(_slots("a", "b"), "mean", "Wins of the answer shown first, in both orders."),
    "second slot's wins": Measure(
        _slots("b", "a"), "mean", "Wins of the answer shown second, in both orders."
    ),
}
# Unlike the measures above, these pool the judge's methods, as the rankings and the figures on length do.
VOTES, VOTES_WITH_TEXTS = "votes", "votes with texts"
POOLED = Measure("won", "win rate", "System a's share of all the judge's replies in one order of a pair.")
POOLED_ROWS = f"""\
join (
  select {KEY}, case when not order_known then 'unknown' when first_system = system_a then 'a' else 'b' end
    as shown_first,
    avg(if(winner = 'tie', 0.5, ((winner = 'first') = (first_system = system_a))::integer)) as won
  from pairwise_scores
  where (judge, method, system_a, system_b) not in (
    select (model, mode, system_a, system_b) from withheld where measure = 'verdicts')
  group by all
) using ({KEY})"""
BY_ORDER = "if(shown_first in ('a', 'b'), shown_first || ' first', '')"
BROWSING = Measure("null", "", "", "true")
TEXTS = f"""\
select {KEY}, part, value, a_first, b_first, balanced, people, question, answer_a, answer_b
from found
left join (select question_id, system as system_a, answer as answer_a from system_answers)
  using (question_id, system_a)
left join (select question_id, system as system_b, answer as answer_b from system_answers)
  using (question_id, system_b)"""


def search_pairs(filters: Filters) -> Search:
    """A row for each pair and judge, with the verdicts of one method. Without an order, both count."""
    method, order = literal(filters.get("method") or "vanilla"), filters.get("shown_first") or "both"
    show, asked = filters.get("show") or "", filters.get("measure") or ""
    measure = MEASURES.get(asked) or SHOW.get(show, BROWSING)
    conditions = matching(filters, "judge", "system_a", "system_b", "category")
    conditions += equals({"least(floor(abs(margin)), 5)": filters.get("score_gap")})
    if system := filters.get("system"):
        conditions.append(f"{literal(system)} in (system_a, system_b)")
    if text := filters.get("search"):
        conditions.append(f"({containing(text, 'question')} or question_id = {literal(text)})")
    noun, part, rows = ("pair", "pairs"), "''", ""
    if asked == REPLIES:
        listed = "value = 1" if show == "a judgment failed" else ""
        measure = Measure("(winner is null)::integer", "failed", "The judgments planned.", listed)
        noun = ("reply", "replies")
        rows = f"join (select {KEY}, winner from pairwise_scores where method = {method}) using ({KEY})"
    elif asked in (VOTES, VOTES_WITH_TEXTS):
        measure, noun, part, rows = POOLED, ("vote", "votes"), BY_ORDER, POOLED_ROWS
        if system:  # it is a in some matchups and b in others
            share = f"if(system_a = {literal(system)}, won, 1 - won)"
            measure, part = Measure(share, "win rate", POOLED.description.replace("System a", system)), "''"
        with_text = "(select (question_id, system) from system_answers where answer is not null)"
        conditions += [f"(question_id, system_{it}) in {with_text}" for it in "ab" if asked != VOTES]
    elif measure.by_order:
        noun, part = ("verdict", "verdicts"), BY_ORDER
        rows = (
            f"join (select {KEY}, shown_first, outcome from pair_verdicts where method = {method}"
            f" and {literal(order)} in (shown_first, 'both')) using ({KEY})"
        )
    is_verdict = asked not in (REPLIES, VOTES, VOTES_WITH_TEXTS) and measure is not SHOW["a judgment failed"]
    population = f"""\
with judged as (
  select {KEY}, category, count(*) - count(winner) as failed from pairwise_scores group by all
), verdicts as (
  select {KEY},
    any_value(outcome) filter (shown_first = 'a') as a_first,
    any_value(outcome) filter (shown_first = 'b') as b_first,
    any_value(outcome) filter (shown_first in ('both', 'unknown')) as balanced,
    round(avg(margin), 10) as margin,
    any_value(human_outcome) as people,
    bool_or(withheld) as withheld
  from pair_verdicts where method = {method} group by all
)
select {KEY}, question, a_first, b_first, balanced, people, {part} as part, 1 as weight,
  (case when {"not withheld" if is_verdict else "true"} then {measure.value} end)::double as value,
  {measure.listed or "value is not null"} as listed
from judged
left join verdicts using ({KEY})
left join (select question_id, question from pairwise_questions) using (question_id)
{rows}
{where(*conditions)}"""
    return Search(
        population=population,
        key=KEY.split(", "),
        order=f"try_cast(question_id as bigint), {KEY}, part",
        texts=TEXTS,
        noun=noun,
        description=measure.description,
        figure=measure.figure,
        is_share=True,
        selects=measure.listed.startswith("value"),
    )


def pair_texts(results: Results, question_id: str) -> Row:
    """The question and each system's answer. An import has neither text."""
    chosen = where(*equals({"question_id": question_id}))
    questions = results.values(f"select question from pairwise_questions {chosen}")
    answers = {row["system"]: row["answer"] for row in results.rows(f"from system_answers {chosen}")}
    return {"question": next(iter(questions), None), "answers": answers}


def pair_transcript(results: Results, question_id: str, system_a: str, system_b: str, judge: str) -> Row:
    pair = equals({"question_id": question_id, "system_a": system_a, "system_b": system_b})
    prompts = f"select call_key, messages from prompts {where('dataset is null', pair[0])}"
    scores = f"from pairwise_scores {where(*pair, *equals({'judge': judge}))}"
    return pair_texts(results, question_id) | {
        "question_id": question_id,
        "systems": (system_a, system_b),
        "scores": results.rows(
            f"from ({scores}) left join ({prompts}) using (call_key) order by judge, method desc, sample"
        ),
        "labels": results.rows(f"from human_labels {where(*pair)} order by annotator"),
    }
