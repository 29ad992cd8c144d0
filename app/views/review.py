"""The Review page: a person picks the better of two answers, without knowing whose they are."""

from functools import partial

import streamlit as st

from app.display.markup import render
from app.display.vocabulary import plain_name
from app.labelling.review import Pair, Review
from app.results import Results
from app.search.pairs import pair_texts
from app.views import controls, precision, worklist

SOURCES = {"most uncertain": "queue", "random sample": "random"}
PURPOSES = {
    "queue": f"Your verdict replaces the judge's on these pairs, in the method “{plain_name('hitlc')}”.",
    "random": "These labels measure the judges and correct their win rates. Go in order; stop anywhere.",
}
TOO_FEW = "A win rate gets an interval once its two systems have labels on 10 questions."
NO_PAIRS = (
    "There are no pairs to label. Add a `[pairwise]` section with `answers` to study.toml: "
    "imported verdicts have no texts to read. The queue also needs verdicts in both orders."
)


def _label(results: Results, review: Review, pair: Pair, index: int) -> None:
    texts, (left, right) = pair_texts(results, pair[0]), review.sides(pair)
    answers = {"Left": texts["answers"][left], "Right": texts["answers"][right]}
    html = render("blind_pair", question=texts["question"], answers=answers)
    screen = worklist.present(html, review.annotator, review.source, pair, left)
    current = review.winner(pair)
    verdicts = {"Left is better": left, "Tie": "tie", "Right is better": right}
    row = f"resting_{screen}" if worklist.rest_after_saving(screen) else "verdicts"
    with st.bottom, st.container(horizontal=True, horizontal_alignment="center", key=row):
        for shortcut, (name, winner) in enumerate(verdicts.items(), 1):
            st.button(
                name,
                key=f"label_{shortcut}_{screen}",
                on_click=worklist.submit,
                args=(screen, partial(review.save, pair, winner), index),
                type="primary" if winner == current else "secondary",
                icon=":material/check:" if winner == current else None,
                shortcut=str(shortcut),
            )
        if current is not None:
            withdraw = (screen, partial(review.save, pair, None), index, True)
            st.button("Withdraw", key=f"withdraw_{screen}", on_click=worklist.submit, args=withdraw)


def show(results: Results) -> None:
    controls.title("Review", "Which answer is better?")
    if not results.values("select 1 from system_answers limit 1"):
        st.info(NO_PAIRS)
        return
    if not (annotator := worklist.annotator()):
        return
    judges = results.values("select distinct judge from review_queue order by judge")
    with st.container(horizontal=True):
        source = SOURCES[controls.choose("pairs", list(SOURCES))]
        judge = controls.narrow("judge", judges, "Uncertain to", "any judge") if source == "queue" else None
    review = Review(results, annotator, source)
    pairs = review.pairs(judge)
    if not pairs:
        st.info(NO_PAIRS)
        return
    st.caption(f"The systems are hidden and the sides shuffled. {PURPOSES[source]}")
    index = worklist.position([review.winner(pair) is not None for pair in pairs], source, judge)
    if index is None:
        st.success("You have labelled every pair here.")
    else:
        _label(results, review, pairs[index], index)
    if source == "random":
        precision.show(results, review.widths_sql, TOO_FEW)
