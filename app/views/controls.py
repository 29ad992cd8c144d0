"""Filters and navigation. The URL holds every choice, so a view can be shared or reloaded.

Streamlit reads labels and captions as Markdown, so only our own words go in them. Names from the study
appear as the options of a select box, which are plain text.
"""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app.display.tables import heading
from app.exhibits.links import Link

# A place in a list means nothing once the list's filters have changed.
PLACES = ("open", "page", "item")


def title(name: str, question: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(name, anchor=False, width="content")
        st.caption(question, width="content")


def follow(link: Link, view: Mapping[str, str]) -> None:
    """Streamlit puts the link's filters on this page's history entry, so Back needs the view among them."""
    tab = {"tab": st.query_params["tab"]} if "tab" in st.query_params else {}
    st.switch_page(st.session_state["pages"][link.page], query_params={**tab, **view, **link.filters})


def page_link(link: Link, label: str) -> None:
    page = st.session_state["pages"][link.page]
    st.page_link(page, label=label, query_params=dict(link.filters), icon=":material/arrow_forward:")


def _write_to_url(name: str) -> None:
    for stale in (name, *PLACES):
        st.query_params.pop(stale, None)
    if value := st.session_state[f"filter_{name}"]:
        st.query_params[name] = value


def _key(name: str, value: str | None) -> str:
    st.session_state[f"filter_{name}"] = value
    return f"filter_{name}"


def _select(name: str, options: Sequence[str], default: str | None, label: str, blank: str) -> str | None:
    asked = st.query_params.get(name)
    if asked is not None and asked not in options and default is None:
        # A link to answers that this study lacks must show none, not all of them.
        options = [*options, asked]
    return st.selectbox(
        label or heading(name).capitalize(),
        options,
        index=None if default is None else 0,
        key=_key(name, asked if asked in options else default),
        on_change=_write_to_url,
        args=(name,),
        placeholder=blank,
        width=min(280, max(125, 80 + 7 * max(map(len, [blank, *options])))),
    )


def choose(name: str, options: Sequence[str], label: str = "") -> str:
    """One of the options, by default the first."""
    return _select(name, options, options[0], label, "") or options[0]


def narrow(name: str, options: Sequence[str], label: str = "", blank: str = "all") -> str | None:
    """One of the options, or None for all."""
    return _select(name, options, None, label, blank)


def typed(name: str, label: str, placeholder: str = "") -> str:
    key = _key(name, st.query_params.get(name, ""))
    st.text_input(label, key=key, on_change=_write_to_url, args=(name,), placeholder=placeholder, width=220)
    return str(st.session_state[key]).strip()


def more_filters(*names: str) -> DeltaGenerator:
    """A row for rarely used filters, folded away unless one of them is in use."""
    in_use = any(name in st.query_params for name in names)
    return st.expander("More filters", expanded=in_use, type="compact").container(horizontal=True)


def tab(names: Sequence[str]) -> str:
    asked = st.query_params.get("tab")
    key = _key("tab", asked if asked in names else names[0])
    st.tabs(names, key=key, on_change=_write_to_url, args=("tab",))
    return str(st.session_state[key])


def place(name: str, last: int) -> int | None:
    """A number from the URL, if it is between 1 and `last`."""
    asked = st.query_params.get(name, "")
    return int(asked) if asked.isdecimal() and 1 <= int(asked) <= last else None
