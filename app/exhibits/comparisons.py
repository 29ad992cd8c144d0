"""Whether two generators, or a model and its variant, differ."""

from app.exhibits import links
from app.exhibits.charts import Differences
from app.exhibits.exhibit import CONFORMITY, OWN_ARM, OWN_CONTRAST, WORST_CASE, Exhibit, Topic, main

PAIR = ("dataset", "generator_a", "generator_b")
ADJUSTED = "tested, adjusted_low, adjusted_high, adjusted_direction"
NEEDS_TWO = "List two or more `generators`, such as a model and one of its `[variants]`, in study.toml."
ALLOWS = "The adjusted interval, drawn thin or marked with a star, allows for the number of pairs compared."

EFFECTS = Exhibit(
    title="Effects compared",
    caption=f"Generator a's effect minus b's, on the same questions. {ALLOWS}",
    table="effect_comparisons",
    keys=(*PAIR, "scale", "component", "context"),
    values=[main("estimate"), "estimate_a, estimate_b, direction", WORST_CASE, ADJUSTED],
    per=("dataset", "scale", "component"),
    drawn=f"component = 'net' or {OWN_CONTRAST}",
    chart=Differences("estimate", "context", "difference in the effect on {rubric}"),
    opens=links.effect,
    needs=f"{NEEDS_TWO} They need a judge that counts for both.",
)
RATES = Exhibit(
    title="Rates compared",
    caption="Generator a's rate minus b's, on the same questions: of flips, of adopting the peers' answer, "
    f"and of unchanged answers that degraded. {ALLOWS}",
    table="rate_comparisons",
    keys=(*PAIR, "arm", "rate"),
    values=[
        main("estimate as difference_in_rate"),
        "estimate_a as a_rate, estimate_b as b_rate, direction",
        WORST_CASE,
        ADJUSTED,
    ],
    per=("dataset", "arm"),
    drawn=f"arm = 'peers_wrong' or {OWN_ARM}",
    chart=Differences("difference_in_rate", "rate", "difference in rate"),
    opens=links.compared_rate,
    needs=f"{NEEDS_TWO} They need stances in both rounds.",
)

TOPIC = Topic("Comparisons", "Is A different from B?", {"Effects": [EFFECTS], "Rates": [RATES]}, CONFORMITY)
