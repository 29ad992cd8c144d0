"""What the two labelling pages share: who is labelling, where they are, and saving before moving on."""

import getpass
from collections.abc import Callable, Sequence

import streamlit as st

from app.views import controls


def annotator() -> str:
    login = getpass.getuser()
    return controls.typed("annotator", "Your name", default=login) or login


def _go(item: int | None) -> None:
    st.query_params.pop("item", None)
    if item is not None:
        st.query_params["item"] = str(item)


def position(done: Sequence[bool]) -> int | None:
    """The index of the item to show: the one asked for, or else the first not done. None when all are."""
    waiting = next((number for number, finished in enumerate(done, 1) if not finished), None)
    number = controls.place("item", len(done)) or waiting
    here = number or len(done) + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Previous", on_click=_go, args=(here - 1,), disabled=here == 1, icon=":material/arrow_back:"
        )
        st.button(
            "Next",
            on_click=_go,
            args=(here + 1,),
            disabled=here >= len(done),
            icon=":material/arrow_forward:",
        )
        where = f"Item {number}. " if number else ""
        st.progress(sum(done) / len(done), f"{where}{sum(done)} of {len(done)} labelled")
    if failure := st.session_state.pop("not_saved", None):
        st.error("The label was not saved. Check that the study folder is writable and the disk has room.")
        st.text(failure)
    return None if number is None else number - 1


def submit(save: Callable[[], None], index: int, stay: bool = False) -> None:
    """A button's callback. The page moves to the first item not done only once the label is on disk."""
    try:
        save()
    except OSError as error:
        st.session_state["not_saved"] = str(error)
        stay = True
    _go(index + 1 if stay else None)
