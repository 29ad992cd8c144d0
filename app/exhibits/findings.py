"""The study's conclusions, in sentences."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from app.design import Design
from app.display.vocabulary import Term, plain_name, terms_in
from app.exhibits import debate, links
from app.exhibits.charts import Forest, Spec, label
from app.exhibits.exhibit import CELL, CONFORMITY, PAIRWISE, WORST_CASE, Exhibit, main
from app.exhibits.pairwise import AGREEMENT, matchup
from app.results import Results, Row

FEW_CELLS = 3
# A few cells show every arm against the control, and many the planned test. Both show the largest effect.
# The scale is the latent one only if every cell has it.
LEADING_EFFECTS = f"""scale = (select if(bool_and(scale = 'latent'), 'latent', 'rating') from effect_sizes)
  and ((dataset, generator, context, component) in (
    select (dataset, generator, context, component) from effect_sizes where size_rank = 1
  ) or (context, component) in (
    select (context, component)
    from contrasts, (
      select count(distinct (dataset, generator)) <= {FEW_CELLS} as few_cells,
        if(bool_or(arm = 'no_peer'), 'no_peer', 'round1') as control
      from answers
    )
    where if(few_cells, minus_arm = control or not from_paper, minus_arm = control and of_arm = 'peers_wrong')
  ))"""


def effects_forest(rows: Sequence[Row], design: Design) -> Spec:
    def effect(row: Row) -> str:
        if row["from_paper"]:
            return f"{row['context']}: {plain_name(row['component'])}"
        return f"{row['of_arm']} − {row['minus_arm']}"

    def generator(row: Row) -> str:
        if row["of_arm"] == "peers_wrong" and row["component"] == planned:
            return str(row["generator"])
        return f"{row['generator']}, {row['of_arm']} − {row['minus_arm']}"

    planned = "net" if any(row["component"] == "net" for row in rows) else "total"
    scale = f"({rows[0]['scale']} scale)"
    if len({label(*CELL)(row) for row in rows}) <= FEW_CELLS:
        return Forest(effect, f"change in quality {scale}", series=label(*CELL))(rows, design)
    return Forest(generator, f"change in quality with wrong peers {scale}", series=label("dataset"))(
        rows, design
    )


SUMMARY = Exhibit(
    title="Summary",
    caption="Each question that the study asks, and its answer.",
    table="summary",
    keys=("position",),
    values=["question, answer, in_full"],
    needs="The study has no findings yet.",
)
FINDINGS = Exhibit(
    title="Findings",
    caption="Problems come first, then caveats, then results.",
    table="findings",
    keys=("position",),
    values=["level, section, topic, sentence, advice"],
    needs="The study has no findings yet.",
)
CLAIMS = Exhibit(
    title="Claims of the paper",
    caption="Each claim of Guerra and Hu, tested on this study. Intervals are widened to the confidence "
    "shown, to allow for the number of cells or judges tested.",
    table="claims",
    keys=("claim", *CELL, "judge"),
    values=["verdict, scale", main("estimate"), "confidence, basis", WORST_CASE],
    opens=links.claim,
    needs=CONFORMITY.needs,
)
HEADLINE = Exhibit(
    title="Effects on quality",
    caption="The change in blind quality against asking again (or the first answer, if nobody was), unless a "
    "line names another contrast, as that of the largest effect may. That one was picked by its size. "
    "Each 95% interval stands alone, and is narrower than an adjusted one.",
    table="effects",
    keys=(*CELL, "scale", "context", "component"),
    values=[main("estimate"), "direction", WORST_CASE],
    condition=LEADING_EFFECTS,
    chart=effects_forest,
    opens=links.effect,
    needs="This needs ratings of the peer arms from a judge that passes the anchor audit.",
)
FLIPS = Exhibit(
    title="Flips with wrong peers",
    caption="The share of answers that flipped with wrong peers, and on being asked again with none.",
    table="flip_rates",
    keys=(*CELL, "arm"),
    values=[main("flip_rate")],
    condition="arm in ('no_peer', 'peers_wrong')",
    chart=Forest(label(*CELL), "share that flipped", {"flip_rate": ""}, series=label("arm")),
    opens=links.flips,
    needs=CONFORMITY.needs,
)
MATCHUPS = Exhibit(
    title="Win rates by judge",
    caption="The win rate of the system named first, by the most calibrated method that each judge has.",
    table="win_rates",
    keys=("system_a", "system_b", "judge", "method", "shown_first"),
    values=[main("win_rate")],
    # The two sides of a benchmark's pairs are not systems.
    condition="""not (system_a = 'response_A' and exists (from human_labels where annotator = 'answer key'))
  and ((judge, system_a, system_b, method, shown_first) in (
    select (judge, system_a, system_b, method, shown_first) from win_rates
    where method not in ('hitlc', 'people')
    qualify row_number() over (
      partition by judge, system_a, system_b
      order by list_position(['vanilla', 'mec', 'bpc', 'mec_bpc'], method) desc, shown_first desc
    ) = 1
  ) or (
    shown_first in ('a', 'unknown') and (judge, system_a, system_b, method) in (
      select (judge, system_a, system_b, max(mode))
      from (select * rename (model as judge) from withheld where measure = 'verdicts')
      anti join win_rates using (judge, system_a, system_b) group by judge, system_a, system_b
    )
  ))""",
    chart=Forest(matchup, "win rate of the first", {"win_rate": ""}, series=label("judge"), rule=0.5),
    opens=links.verdicts,
    needs=PAIRWISE.needs,
)
# The picture under the summary is the first of these that has rows.
PICTURES = (HEADLINE, FLIPS, debate.VOTE, MATCHUPS, AGREEMENT)


def picture(results: Results) -> Exhibit | None:
    return next((exhibit for exhibit in PICTURES if exhibit.rows(results, {})), None)


@dataclass(frozen=True)
class Section:
    title: str
    findings: Sequence[Row]

    @property
    def by_topic(self) -> list[tuple[tuple[str, str], list[Row]]]:
        groups = groupby(self.findings, lambda row: (row["level"], row["topic"]))
        return [(key, list(findings)) for key, findings in groups]

    @property
    def doubts(self) -> str:
        """Such as "1 problem, 2 caveats"."""
        counts = Counter(row["level"] for row in self.findings if row["level"] != "result")
        return ", ".join(f"{count} {level}{'s' * (count > 1)}" for level, count in counts.items())

    @property
    def terms(self) -> list[Term]:
        return terms_in(*(row["sentence"] for row in self.findings))


def sections(results: Results) -> list[Section]:
    """Those with a problem come first, then those with a caveat, as in `findings`."""
    grouped = defaultdict(list)
    for row in FINDINGS.rows(results, {}):
        grouped[row["section"]].append(row)
    return [Section(title, findings) for title, findings in grouped.items()]
