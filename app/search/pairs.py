"""Finds the pairs behind a number, and what judges and people said about one of them."""

from app.results import Results, Row, equals, where
from app.search.answers import Filters, Search, containing
from app.warehouse import literal

SHOW = {
    "order changed the verdict": "a_first != b_first",
    "people disagree": "people_disagree",
    "a judgment failed": "failed > 0",
}


def search_pairs(filters: Filters) -> Search:
    """A row for each pair and judge, with the verdicts of one method. Without an order, both count."""
    method = filters["method"] or "vanilla"
    order = filters.get("shown_first") or "both"
    conditions = equals({name: filters.get(name) for name in ("judge", "system_a", "system_b", "category")})
    conditions += equals({"least(floor(abs(margin)), 5)": filters.get("score_gap")})
    conditions.append(SHOW.get(filters.get("show") or "", ""))
    if text := filters.get("search"):
        conditions.append(f"({containing(text, 'question')} or question_id = {literal(text)})")
    matches = f"""\
with judged as (
  select question_id, judge, system_a, system_b, count(*) - count(winner) as failed
  from pairwise_scores group by all
), verdicts as (
  select question_id, judge, system_a, system_b,
    any_value(outcome) filter (shown_first = 'a') as a_first,
    any_value(outcome) filter (shown_first = 'b') as b_first,
    any_value(outcome) filter (shown_first = 'both') as balanced,
    bool_or(outcome != human_outcome and not withheld)
      filter ({literal(order)} in (shown_first, 'both')) as people_disagree,
    round(avg(margin), 10) as margin,
    any_value(human_outcome) as people
  from pair_verdicts where method = {literal(method)} group by all
)
select question_id, question, judge, system_a, system_b, a_first, b_first, balanced, people
from judged
left join verdicts using (question_id, judge, system_a, system_b)
left join pairwise_questions using (question_id)
{where(*conditions)}"""
    return Search(matches, "try_cast(question_id as bigint), question_id, system_a, system_b, judge")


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
