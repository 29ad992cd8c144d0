"""What the labelling pages share: who is labelling, where they are, and saving only what was on screen."""

import time
from collections.abc import Callable, Sequence

import streamlit as st

from app.views import controls
from generation.inputs.files.names import composed

DOUBLE_CLICK_SECONDS = 0.5  # style.css dims the buttons for as long


def _start() -> None:
    st.session_state["annotator"] = composed(st.session_state["typed_name"].strip())


def _stop() -> None:
    st.session_state["annotator"] = ""


def annotator() -> str:
    """The person's name, or a form that asks for it. No label can be given while the name can be edited."""
    st.query_params.pop("annotator", None)  # a link never says who is labelling
    if name := st.session_state.get("annotator"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Labelling as {name}")
            st.button("Change name", on_click=_stop, type="tertiary", icon=":material/edit:")
        return str(name)
    st.session_state["on_screen"] = None
    with st.form("name", width=420):
        st.text_input("Your name", key="typed_name", max_chars=80)
        st.caption("It is saved with each label. Give the same name as before to go on where you stopped.")
        st.form_submit_button("Start", on_click=_start, type="primary")
    return ""


def _go(item: int | None) -> None:
    st.query_params.pop("item", None)
    if item is not None:
        st.query_params["item"] = str(item)


def _leave(skipped: list[int], item: int, then: int | None) -> None:
    """If the item has no label, it goes to the end."""
    skipped[:] = [*(other for other in skipped if other != item), item]
    _go(then)


def position(done: Sequence[bool], *list_name: object) -> int | None:
    """The index of the item to show: the one asked for, or else the first waiting. None when all are done."""
    lists = st.session_state.setdefault("skipped", {})
    skipped = lists.setdefault((st.session_state["annotator"], *list_name), [])
    undone = [number for number, finished in enumerate(done, 1) if not finished]
    turns = {number: turn for turn, number in enumerate(skipped, 1)}
    waiting = min(undone, key=lambda number: turns.get(number, 0), default=None)
    number = controls.place("item", len(done)) or waiting
    here = number or len(done) + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Previous", on_click=_go, args=(here - 1,), disabled=here == 1, icon=":material/arrow_back:"
        )
        st.button(
            "Next",
            on_click=_leave,
            args=(skipped, here, here + 1),
            disabled=here >= len(done),
            icon=":material/arrow_forward:",
        )
        st.button(
            "Skip",
            on_click=_leave,
            args=(skipped, here, None),
            disabled=here not in undone or len(undone) == 1,
            icon=":material/last_page:",
        )
        where = f"Item {number}. " if number else ""
        later = len(turns.keys() & undone)
        state = f"{where}{sum(done)} of {len(done)} labelled" + (
            f", {later} skipped for now" if later else ""
        )
        st.progress(sum(done) / len(done), state)
    # Always one element, so that what follows keeps its place and is replaced, not drawn a second time.
    with st.container():
        if failure := st.session_state.pop("not_saved", None):
            st.error("The label was not saved.")
            st.text(failure)
    if number is None:
        st.session_state["on_screen"] = None
        return None
    return number - 1


def present(html: str, *facts: object) -> int:
    """Show an item. The result stands for it and the `facts`, and belongs in the key of each of its widgets.

    The browser gets a page piece by piece, so for a moment the last item's buttons sit under this one's text.
    `submit` ignores them from now on.
    """
    st.session_state["on_screen"] = screen = hash((html, repr(facts)))
    st.html(html)
    return screen


def rest_after_saving(screen: int) -> bool:
    """Whether this item takes no label yet, so that a double click cannot label it unread.

    The script must not wait for the rest to end: running it again would undo a click made meanwhile.
    """
    if st.session_state.pop("just_saved", False):
        st.session_state["resting"] = screen, time.monotonic() + DOUBLE_CLICK_SECONDS
    return _is_resting(screen)


def _is_resting(screen: int) -> bool:
    resting, until = st.session_state.get("resting", (None, 0))
    return bool(resting == screen and time.monotonic() < until)


def submit(screen: int, save: Callable[[], None], index: int, stay: bool = False) -> None:
    """A button's callback. The page moves to the first item waiting only once the label is on disk."""
    if st.session_state.get("on_screen") != screen or _is_resting(screen):
        return
    try:
        save()
        st.session_state["just_saved"] = True
    except OSError as error:
        st.session_state["not_saved"] = f"{error}. Check that the folder is writable and the disk has room."
        stay = True
    except ValueError as error:
        st.session_state["not_saved"] = str(error)
        stay = True
    _go(index + 1 if stay else None)
