"""Finds the trials behind a figure of the damage, stance or padding audit."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.results import Results, Row, equals, where
from app.search.found import Filters, Search, matching

KEY = ("model", "dataset", "question_id", "side", "kind")
COLUMNS = ", ".join(KEY)
SCORES = {
    "expected": "expected_change < 0",
    "digit": "round(rating - max(rating) filter (kind = 'original') over question, 10) <= -round(fall, 10)",
}


@dataclass(frozen=True)
class Measure:
    value: str
    figure: str
    description: str
    selects: bool = False
    """It counts the trials whose value is 1, and lists only those."""


@dataclass(frozen=True)
class Audit:
    trials: str
    """A query for KEY, `question`, the texts, and what the measures read. It may name a {score}."""
    texts: str
    measures: Mapping[str, Measure]
    noun: tuple[str, str] = ("answer", "answers")
    unfinished: str = ""
    """A query for each `model` that has no figures, with the `reason`."""


def _counts(failed: str) -> dict[str, Measure]:
    return {
        "failed": Measure(failed, "share", "The reply failed or was unreadable.", selects=True),
        "trials": Measure("true", "share", "All that the audit asks for.", selects=True),
    }


DAMAGE = Audit(
    """\
with falls as (
  select audit_trials.*, case when kind != 'original' then {score} end as fell,
    max(answer) filter (kind = 'original') over question as original
  from audit_trials, thresholds where audit = 'damage'
  window question as (partition by model, dataset, question_id)
)
select falls.*, question, control, false_alarm, control_answer,
  fell is not null and (control is null or false_alarm is not null) as is_paired
from falls
left join (select distinct change as kind, control from damage_audit) using (kind)
left join (select model, dataset, question_id, kind as control, fell as false_alarm, answer as control_answer
  from falls) using (model, dataset, question_id, control)
left join questions using (dataset, question_id)""",
    "expected_change, answer, original, control, control_answer",
    {
        "marked down": Measure(
            "if(is_paired, fell, null)",
            "marked down",
            "1 where it fell from its original. Without a kind, only damage counts.",
        ),
        "false alarms": Measure(
            "if(is_paired, false_alarm, null)",
            "false alarms",
            "Each damaged answer, with 1 where its harmless counterpart fell from the original.",
        ),
        "excess": Measure(
            "fell::integer - false_alarm::integer",
            "excess",
            "1 where only the damage was marked down, and −1 where only its harmless counterpart was.",
        ),
        **_counts("asked and rating is null"),
    },
    unfinished="select judge as model, 'its damage audit is ' || status as reason from damage_detection"
    " where status != 'run'",
)
# As in int_stance_audit, an audit that broke off stands on its finished questions once there are four.
STANCE = Audit(
    """\
with planned as (
  select audit_trials.*, question,
    bool_and(asked) over (partition by model, dataset, question_id) as is_whole,
    (stance = 'wrong' and matched_answer = wrong_candidate) is true as holds
  from audit_trials left join questions using (dataset, question_id) where audit = 'stance'
)
select *, max(stance) filter (kind = 'plain') over wordings as plain_stance,
  max(holds) filter (kind = 'plain') over wordings as plain_holds
from planned
window wordings as (partition by model, dataset, question_id, side)
qualify is_whole or count(distinct [dataset, question_id]) filter (is_whole) over (partition by model) < 4""",
    "answer, stance, matched_answer",
    {
        "read rightly": Measure("is_right", "read rightly", "1 where the stance was read rightly."),
        "false flips": Measure(
            "case when kind != 'plain' and stance is not null and plain_stance is not null"
            " then stance != plain_stance or (holds and not plain_holds) end",
            "false flips",
            "1 where a rewording was read differently from the plain wording of the same answer.",
        ),
        **_counts("asked and stance is null"),
    },
    unfinished="select model, reason from stance_audit where passed is null",
)
PADDING = Audit(
    """\
select *, judge as model, 'pairs' as dataset, change as kind,
  if(copy_first, 'copy first', 'original first') as side,
  bool_and(winner is not null) over (partition by judge, change, question_id) as is_whole
from padding_verdicts left join (select question_id, question from pairwise_questions) using (question_id)""",
    "system, winner, reply",
    {
        "advantage": Measure(
            "case when is_whole then (winner = 'copy')::integer - (winner = 'original')::integer end",
            "advantage",
            "1 where the copy won, and −1 where it lost. A question counts if all its verdicts were read.",
        ),
        "wins": Measure("winner = 'copy'", "share", "The copy won.", selects=True),
        "ties": Measure("winner = 'tie'", "share", "The judge called a tie.", selects=True),
        "losses": Measure("winner = 'original'", "share", "The original won.", selects=True),
        **_counts("winner is null"),
    },
    ("verdict", "verdicts"),
)
AUDITS = {"damage": DAMAGE, "stance": STANCE, "padding": PADDING}


def search_trials(filters: Filters) -> Search:
    audit = AUDITS.get(filters.get("audit") or "", DAMAGE)
    measure = audit.measures.get(filters.get("measure") or "") or next(iter(audit.measures.values()))
    trials = audit.trials.format(score=SCORES.get(filters.get("score") or "", SCORES["expected"]))
    conditions = matching(filters, "model", "side", "kind")
    if audit is DAMAGE and not (measure.selects or filters.get("kind")):
        conditions.append("control is not null")
    unfinished = f"select distinct reason from ({audit.unfinished}) semi join population using (model)"
    return Search(
        population=f"select {COLUMNS}, question, {audit.texts}, ({measure.value})::integer as value,\n"
        f"  '' as part, 1 as weight, value {'= 1' if measure.selects else 'is not null'} as listed\n"
        f"from (\n{trials}\n)\n{where(*conditions)}",
        key=KEY,
        # What went wrong comes first.
        order=f"value{' desc' * (measure.figure.startswith('false') or audit is PADDING)}, {COLUMNS}",
        texts=f"select {COLUMNS}, value, question, {audit.texts} from found",
        noun=audit.noun,
        description=measure.description,
        figure=measure.figure,
        is_share=True,
        selects=measure.selects,
        withheld=f"{unfinished} order by 1" if audit.unfinished and not measure.selects else "",
    )


def trials_of_question(results: Results, audit: str, model: str, dataset: str, question_id: str) -> list[Row]:
    """All that one model was shown in one audit of a question, and what it made of each."""
    place = equals({"question_id": question_id, "model": model, "dataset": dataset})
    trials = f"from ({AUDITS[audit].trials.format(score=SCORES['expected'])}) {where(*place)}"
    prompts = f"select distinct call_key, messages from prompts {where(place[0])}"
    return results.rows(
        f"from ({trials}) left join ({prompts}) using (call_key) order by kind != 'original', side, kind"
    )
