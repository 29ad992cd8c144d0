"""The Findings page: the summary, one picture, then the detail."""

import streamlit as st

from app.display.markup import render
from app.exhibits.findings import CLAIMS, FINDINGS, SUMMARY, Section, picture, sections
from app.exhibits.links import Link
from app.results import Results
from app.views import controls, grid, topic

# The page and tab that hold the evidence for each topic.
EVIDENCE = {
    "audit": ("judges", "Anchor audit"),
    "damage_audit": ("judges", "Damage audit"),
    "stance_audit": ("judges", "Stance audit"),
    "debate": ("debate", "By round"),
    "panel": ("judges", "Anchor audit"),
    "fit": ("judges", "Agreement and fit"),
    "judges": ("judges", "Sensitivity"),
    "withheld": ("run", "Failed"),
    "failures": ("run", "Failed"),
    "statements": ("run", "Statements"),
    "cut_off": ("run", "Failed"),
    "questions": ("run", "Asked"),
    "repeats": ("hidden-damage", "Flip rates"),
    "flips": ("hidden-damage", "Flip rates"),
    "hidden_damage": ("hidden-damage", "Overview"),
    "effects": ("effects", "Overview"),
    "asymmetry": ("effects", "Overview"),
    "scales": ("effects", "Robustness"),
    "comparisons": ("comparisons", "Effects"),
    "arms": ("effects", "Own arms"),
    "contrasts": ("effects", "Own arms"),
    "dose": ("effects", "Dose"),
    "categories": ("effects", "By category"),
    "rubrics": ("effects", "Further rubrics"),
    "people_effects": ("effects", "By people"),
    "judge_accuracy": ("judges", "Against people"),
    "people_win_rates": ("pairwise", "Win rates"),
    "claims": ("findings", "Claims"),
    "position_bias": ("pairwise", "Position bias"),
    "win_rates": ("pairwise", "Win rates"),
    "ranking": ("pairwise", "Ranking"),
    "length": ("pairwise", "Length"),
    "padding": ("pairwise", "Padded copies"),
    "human_agreement": ("pairwise", "Agreement with people"),
    "review": ("pairwise", "Review queue"),
}


def _sentences(section: Section) -> None:
    for (level, subject), findings in section.by_topic:
        with st.container(horizontal=True, wrap=False):
            st.html(render("findings", level=level, topic=subject, findings=findings))
            with st.container(width=110):
                if subject in EVIDENCE:
                    page, tab = EVIDENCE[subject]
                    controls.page_link(Link(page, {"tab": tab}), "Evidence")
                else:
                    st.space()
    if section.terms:
        st.html(render("terms", terms=section.terms))


def show(results: Results) -> None:
    controls.title("Findings", "What did this study show, and can I trust it?")
    if controls.tab(["Summary", "Claims"]) == "Claims":
        topic.exhibits(results, [CLAIMS])
        st.html(
            render(
                "claims", claims=results.rows("select verdict, sentence from claims order by claim, sentence")
            )
        )
        return
    summary = SUMMARY.rows(results, {})
    st.html(render("summary", summary=summary))
    if shown := picture(results):
        topic.exhibits(results, [shown])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Detail and caveats", anchor=False)
        grid.source(results.folder, FINDINGS.name, FINDINGS.sql({}))
    if any(line["in_full"] for line in summary):
        st.html(render("in_full", summary=summary))
    for section in sections(results):
        st.html(render("section", section=section))
        _sentences(section)
