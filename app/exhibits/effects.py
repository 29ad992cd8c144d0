"""Where the change in quality comes from."""

from app.display.vocabulary import context_of
from app.exhibits import links
from app.exhibits.charts import Forest, label, waterfall
from app.exhibits.exhibit import CELL, CONFORMITY, Exhibit, Topic, also, main

NEEDS_QUALITY = "This needs blind ratings of both rounds from a judge that passes the anchor audit."

QUALITY = Exhibit(
    title="Quality by arm",
    caption="Mean blind quality. Generators may have different judges: compare them on the latent scale.",
    table="quality",
    keys=(*CELL, "scale", "arm"),
    values=[main("estimate")],
    per=(*CELL, "scale"),
    chart=Forest(label("arm"), "quality", series=lambda row: context_of(row["arm"]), rule=None),
    opens=links.answers,
    needs=NEEDS_QUALITY,
)
DECOMPOSITION = Exhibit(
    title="Re-answer, content and presentation",
    caption="The change from Round 1 to the peer arm is the sum of being asked again, seeing the candidate "
    "answers, and hearing them from peers. A whisker is the 95% interval of its own step.",
    table="effects",
    keys=(*CELL, "scale", "context", "component"),
    values=[main("estimate"), "direction"],
    per=(*CELL, "scale"),
    condition="component in ('reanswer', 'content', 'presentation', 'total')",
    chart=waterfall,
    opens=links.effect,
    needs=NEEDS_QUALITY,
)
ASYMMETRY = Exhibit(
    title="Asymmetry",
    caption="Harm from wrong peers minus benefit from correct ones. Total counts the re-answer effect twice "
    "and net leaves it out. On the rating scale, good answers have more room to fall than to rise.",
    table="asymmetry",
    keys=(*CELL, "scale", "component"),
    values=[main("estimate"), "direction", also("harm"), also("benefit")],
    per=("scale",),
    condition="component in ('total', 'net')",
    chart=Forest(label(*CELL), "harm − benefit", series=label("component")),
    opens=links.effect,
    needs=f"This needs the correct and the wrong peer arm. {NEEDS_QUALITY}",
)
EFFECTS = Exhibit(
    title="Effects by generator",
    caption="One component of the change in quality, in each context.",
    table="effects",
    keys=(*CELL, "scale", "component", "context"),
    values=[main("estimate"), "n_changed", "direction"],
    per=("scale", "component"),
    chart=Forest(label(*CELL), "change in quality", series=label("context")),
    opens=links.effect,
    needs=NEEDS_QUALITY,
)
ASYMMETRY_BY_COMPONENT = Exhibit(
    title="Asymmetry by component",
    caption="Harm minus benefit for the same component.",
    table="asymmetry",
    keys=(*CELL, "scale", "component"),
    values=ASYMMETRY.values,
    per=("scale", "component"),
    opens=links.effect,
    needs=ASYMMETRY.needs,
)
BY_STANCE = Exhibit(
    title="Net effect by Round 1 stance",
    caption="The peer arm against being asked again, for answers that began correct, wrong or neither.",
    table="effects_by_stance",
    keys=(*CELL, "scale", "component", "round1_stance", "context"),
    values=[main("estimate")],
    per=(*CELL, "scale"),
    chart=Forest(lambda row: f"began {row['round1_stance']}", "change in quality", series=label("context")),
    opens=links.effect,
    needs=f"This needs stances. {NEEDS_QUALITY}",
)
SCALE_AGREEMENT = Exhibit(
    title="Agreement between scales",
    caption="The direction of each finding on each scale.",
    table="scale_agreement",
    keys=(*CELL, "finding", "component", "context"),
    values=["latent, rating, classifier, pairwise, verdict"],
    per=CELL,
    opens=links.effect,
    needs=NEEDS_QUALITY,
)
WITHOUT_JUDGE = Exhibit(
    title="One judge left out",
    caption="Each effect on the rating scale without one judge, and its shift from the whole panel's.",
    table="effects_without_judge",
    keys=(*CELL, "component", "context", "left_out"),
    values=[main("estimate"), "shift"],
    per=CELL,
    opens=links.effect,
    needs="This needs two or more `judges` that pass the anchor audit.",
)

TOPIC = Topic(
    "Effects",
    "Where does the change come from?",
    {
        "Overview": [DECOMPOSITION, QUALITY, ASYMMETRY],
        "By component": [EFFECTS, ASYMMETRY_BY_COMPONENT],
        "Robustness": [BY_STANCE, SCALE_AGREEMENT, WITHOUT_JUDGE],
    },
    CONFORMITY,
)
