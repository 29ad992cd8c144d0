"""The study's conclusions, in the sentences that dbt wrote."""

from itertools import groupby

from app.exhibits import links
from app.exhibits.charts import Forest, label
from app.exhibits.exhibit import CELL, CONFORMITY, Exhibit, main
from app.exhibits.links import Link
from app.results import Results, Row


def evidence(claim: Row, column: str) -> Link:
    match claim["claim"]:
        case "judge_not_neutral":
            return links.swayed({**claim, "block": "peers"}, column)
        case "reference_repairs_anchors":
            return links.misordered({**claim, "with_reference": False}, column)
        case "hidden_damage":
            return links.unchanged({**claim, "arm": "peers_wrong"}, column)
    return links.answers(claim, arm="peers_wrong")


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
    values=["verdict, scale", main("estimate"), "confidence, basis"],
    opens=evidence,
    needs=CONFORMITY.needs,
)
HEADLINE = Exhibit(
    title="What peers did to quality",
    caption="The change in blind quality with peers, against being asked again with none.",
    table="effects",
    keys=(*CELL, "scale", "component", "context"),
    values=[main("estimate"), "direction"],
    per=("scale",),
    condition="component = 'net'",
    chart=Forest(label(*CELL), "change in quality", series=label("context")),
    opens=links.effect,
    needs="This needs ratings of the peer arms from a judge that passes the anchor audit.",
)


def by_topic(results: Results) -> list[tuple[tuple[str, str], list[Row]]]:
    """The findings in order, grouped by level and topic."""
    groups = groupby(FINDINGS.rows(results, {}), lambda row: (row["level"], row["topic"]))
    return [(key, list(findings)) for key, findings in groups]
