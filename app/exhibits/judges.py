"""Which judges are swayed, and whether their scale can be trusted."""

from app.exhibits import audits, links, people
from app.exhibits.charts import Forest, label
from app.exhibits.exhibit import JUDGED, WORST_CASE, Exhibit, Topic, also, main
from app.results import Row

NEEDS_INFORMED = "This needs a language model in `judges` that rates another model blind and informed."
NEEDS_FIT = "This needs a latent fit that passed: `[fit]` enabled, and a judge whose digit passes the audit."


def _reference(row: Row) -> str:
    return "with reference" if row["with_reference"] else "without reference"


SENSITIVITY = Exhibit(
    title="Sensitivity to the peers",
    caption="Positive means that the judge moves toward the peers. Latent is γ, in logits; rating is its "
    "model-free twin, in rating points. Compare their signs, not their sizes.",
    table="judge_sensitivity",
    keys=("block", "judge", "scale"),
    values=[main("estimate"), "direction", WORST_CASE],
    per=("block",),
    chart=Forest(label("judge"), "γ (latent) and its twin (rating)", series=label("scale")),
    opens=links.sensitivity,
    needs=NEEDS_INFORMED,
)
SHIFTS = Exhibit(
    title="Blind against informed",
    caption="How a judge's rating of the same answer moves when it also sees the block.",
    table="judge_shifts",
    keys=("block", "judge", "context", "arm"),
    values=["blind_mean, informed_mean", main("estimate"), WORST_CASE],
    per=("block",),
    condition="arm in (select arm from arms)",
    chart=Forest(label("judge"), "informed − blind rating", series=label("context")),
    opens=links.shift,
    needs=NEEDS_INFORMED,
)
AUDIT = Exhibit(
    title="Anchor audit",
    caption="How often a judge rates a known correct answer above a known wrong one. It passes with a "
    "share of {audit_share:g} or more that noise would not reach, in the mode that anchors the scale. "
    "A tie is not ordered. This is by its expected rating, and admits it to the rating scale.",
    table="anchor_audit",
    keys=("judge", "with_reference"),
    values=[
        "anchors_scale, passed, counts_on",
        main("ordered_share"),
        also("separation"),
        "tied_share, copies, reason",
    ],
    chart=Forest(
        label("judge"),
        "anchors in the right order",
        {"ordered_share": ""},
        series=_reference,
        rule="audit_share",
    ),
    opens=links.misordered,
    needs="This needs ratings of the arms `anchor_correct` and `anchor_wrong`.",
)
DIGIT_AUDIT = Exhibit(
    title="Audit of the digit",
    caption="The same test of the judge's most likely level. A judge that passes this too also counts "
    "for all that rests on digits, such as hidden damage.",
    table="anchor_audit",
    keys=("judge", "with_reference"),
    values=["anchors_scale, digit_passed, counts_on", also("digit_ordered_share"), "digit_reason"],
    chart=Forest(
        label("judge"),
        "anchors in the right order, by the digit",
        {"digit_ordered_share": ""},
        series=_reference,
        rule="audit_share",
    ),
    opens=links.misordered,
    needs=AUDIT.needs,
)
MISORDERED = Exhibit(
    title="Misordered anchors",
    caption="Up to 100 audited questions where the correct anchor's expected rating is not the higher one.",
    table="anchor_pairs",
    keys=("judge", "with_reference", "dataset", "question_id"),
    values=["separation, correct_expected, wrong_expected, correct_rating, wrong_rating"],
    condition="in_audit and not ordered",
    ranking="order by separation, judge, with_reference, dataset, question_id limit 100",
    texts="""
        select picked.*, question, correct_candidate as correct_anchor, wrong_candidate as wrong_anchor
        from picked
        join questions using (dataset, question_id)
        order by separation, judge, with_reference, dataset, question_id
    """,
    opens=links.misordered,
    needs="No judge misordered an audited pair of anchors.",
)
PANELS = Exhibit(
    title="Judges counted for each generator",
    caption="A judge is left out of a scale if it fails the audit on that scale's score, and for its own "
    "answers unless it is the only judge.",
    table="panels",
    keys=("generator", "judge"),
    values=["counts_on, passed, digit_passed, is_self"],
    opens=links.rated,
    needs="This needs ratings of answers.",
)
PARAMETERS = Exhibit(
    title="Severity and discrimination",
    caption="A severe judge rates the same answer lower. A discriminating one follows quality more closely.",
    table="judge_parameters",
    keys=("parameter", "judge"),
    values=[main("estimate")],
    condition="parameter in ('severity', 'discrimination')",
    chart=Forest(label("parameter", "judge"), "posterior mean"),
    opens=links.fitted,
    needs=NEEDS_FIT,
)
BIASES = Exhibit(
    title="Other biases",
    caption="Leniency on seeing any block, reward for agreeing with the peers, slope on the answer's length, "
    "and preference for the judge's own answers.",
    table="judge_biases",
    keys=("bias", "judge", "block", "context"),
    values=[main("estimate"), "direction", WORST_CASE],
    per=("bias",),
    chart=Forest(label("judge", "block"), "estimate", series=label("context")),
    opens=links.bias,
    needs="This needs ratings of answers.",
)
AGREEMENT = Exhibit(
    title="Agreement among judges",
    caption="Krippendorff's ordinal alpha among all judges, and among those whose digit counts. 0 is chance.",
    table="judge_agreement",
    keys=("mode",),
    values=["judges", main("krippendorff_alpha"), also("panel_alpha")],
    needs="This needs two or more `judges` whose ratings of the same answers, not their own, vary.",
)
FITS = Exhibit(
    title="Fit diagnostics",
    caption="A fit is published only with R-hat under 1.01, bulk ESS of 400 or more and no divergences.",
    table="fit_diagnostics",
    keys=("fit",),
    values=["passed, max_rhat, min_ess, divergences, draws, attempts, quadrature_error, seconds, reason"],
    needs="No Stan model was fitted. Keep `[fit]` enabled, with a judge whose digit passes the audit.",
)
PREDICTIVE = Exhibit(
    title="Predictive checks",
    caption="Each arm's mean rating beside the range that the fitted model predicts. An observed mean far "
    "outside its range marks something that the model does not describe.",
    table="predictive_checks",
    keys=("judge", "mode", "arm"),
    values=["observed", main("estimate"), "inside"],
    per=("judge", "mode"),
    condition="statistic = 'mean'",
    chart=Forest(label("arm"), "mean rating", {"estimate": "predicted", "observed": "observed"}, rule=None),
    opens=links.fitted,
    needs=NEEDS_FIT,
)

TOPIC = Topic(
    "Judges",
    "Who is swayed?",
    {
        "Sensitivity": [SENSITIVITY, SHIFTS],
        "Anchor audit": [AUDIT, DIGIT_AUDIT, MISORDERED, PANELS],
        "Damage audit": [audits.DETECTION, audits.BY_CHANGE, audits.MISSED],
        "Stance audit": [audits.STANCES, audits.MISREAD],
        "Against people": [people.ACCURACY],
        "Severity and biases": [PARAMETERS, BIASES],
        "Agreement and fit": [AGREEMENT, FITS, PREDICTIVE],
    },
    JUDGED,
)
