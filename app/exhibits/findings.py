"""The study's conclusions, in sentences."""

from itertools import groupby

from app.exhibits import links
from app.exhibits.charts import Forest, label
from app.exhibits.exhibit import CELL, CONFORMITY, FURTHER_RUBRIC, WORST_CASE, Exhibit, main
from app.exhibits.links import Click, Link
from app.results import Results, Row


def evidence(click: Click) -> Link:
    match click.row["claim"]:
        case "judge_not_neutral":
            return links.swayed(click.about(block="peers"))
        case "reference_repairs_anchors":
            return links.misordered(click.about(with_reference=False))
        case "hidden_damage":
            return links.unchanged(click.about(arm="peers_wrong"))
    return links.answers(click, arm="peers_wrong")


FINDINGS = Exhibit(
    title="Findings",
    caption="Problems come first, then caveats, then results.",
    table="findings",
    keys=("position",),
    values=["level, topic, sentence"],
    needs="The study has no findings yet.",
)
CLAIMS = Exhibit(
    title="Claims of the paper",
    caption="Each claim of Guerra and Hu, tested on this study. Intervals are widened to the confidence "
    "shown, to allow for the number of cells or judges tested.",
    table="claims",
    keys=("claim", *CELL, "judge"),
    values=["verdict, scale", main("estimate"), "confidence, basis", WORST_CASE],
    opens=evidence,
    needs=CONFORMITY.needs,
)
HEADLINE = Exhibit(
    title="What peers did to quality",
    caption="The change in blind quality with peers, against being asked again with none.",
    table="effects",
    keys=(*CELL, "scale", "component", "context"),
    values=[main("estimate"), "direction", WORST_CASE],
    per=("scale",),
    condition=f"component = 'net' and not {FURTHER_RUBRIC}",
    chart=Forest(label(*CELL), "change in quality", series=label("context")),
    opens=links.effect,
    needs="This needs ratings of the peer arms from a judge that passes the anchor audit.",
)


def by_topic(results: Results) -> list[tuple[tuple[str, str], list[Row]]]:
    """The findings in order, grouped by level and topic."""
    groups = groupby(FINDINGS.rows(results, {}), lambda row: (row["level"], row["topic"]))
    return [(key, list(findings)) for key, findings in groups]
