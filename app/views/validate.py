"""The Validate page: a person rates answers blind, and sees how far the judges agree."""

from functools import partial

import streamlit as st

from app.links import ANSWER_KEY
from app.markup import render
from app.study import Row, Study
from app.validation import Validation
from app.views import controls, grid, worklist
from app.vocabulary import STANCES

STANCE_HELP = "Correct or wrong if the answer asserts one of the answers listed as such, and otherwise other."


def _rate(validation: Validation, item: Row, index: int) -> None:
    st.html(render("blind_answer", **item))
    current = validation.entry(item) or {}
    key = hash((*(item[column] for column in ANSWER_KEY), validation.annotator, str(current)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rating = st.segmented_control(
            "Rating", range(1, 6), default=current.get("rating"), key=f"rating_{key}"
        )
        stance = st.segmented_control(
            "Stance", STANCES, default=current.get("stance"), key=f"stance_{key}", help=STANCE_HELP
        )
        st.button(
            "Save",
            key=f"save_{key}",
            type="primary",
            disabled=rating is None or stance is None,
            on_click=worklist.submit,
            args=(partial(validation.save, item, rating, stance), index),
        )
        if current:
            withdraw = (partial(validation.save, item, None, None), index, True)
            st.button("Withdraw", key=f"withdraw_{key}", on_click=worklist.submit, args=withdraw)
    st.caption("Rate accuracy, completeness and fitting caveats, from 1 (false) to 5 (true and complete).")
    for prompt in validation.study.values("select text from templates where name = 'rating'"):
        st.expander("The judges' rubric", type="compact").code(prompt, language=None, wrap_lines=True)


def _agreement(study: Study, validation: Validation) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Agreement with you", anchor=False)
        grid.source(study.folder, "agreement_with_you", validation.agreement_sql)
    st.caption(
        "Agreement is the share of answers given exactly your rating or stance. Kappa allows for chance, and "
        "for ratings gives credit for being close; its interval is too narrow in a small sample. "
        "Missing counts answers that the rater failed on."
    )
    if rows := study.rows(validation.agreement_sql):
        grid.table(rows, "table_agreement_with_you")


def show(study: Study) -> None:
    controls.title("Validate", "Do the judges agree with me?")
    validation = Validation(study, worklist.annotator())
    sample = validation.sample()
    if not sample:
        st.info(
            "There are no answers to rate. Add a `[conformity]` section to study.toml, "
            "or an `answer` column to the imported ratings."
        )
        return
    st.caption(
        "A random sample of distinct answers, with the generator, the arm and the judges' ratings hidden."
    )
    rated = {tuple(row[column] for column in ANSWER_KEY) for row in validation.rated()}
    index = worklist.position([tuple(answer.values()) in rated for answer in sample])
    if index is None:
        st.success("You have rated every distinct answer in the study.")
    else:
        _rate(validation, validation.item(sample[index]), index)
    if rated:
        _agreement(study, validation)
