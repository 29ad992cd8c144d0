"""The Run page: its tables, and the settings and prompts in force."""

import streamlit as st

from app.display.markup import render
from app.exhibits.run import TOPIC
from app.report.methods import setup
from app.results import Results
from app.views import controls, topic


def show(results: Results) -> None:
    controls.title(TOPIC.title, TOPIC.question)
    tab = controls.tab([*TOPIC.tabs, "Settings and prompts"])
    if tab in TOPIC.tabs:
        topic.exhibits(results, TOPIC.tabs[tab])
    else:
        st.html(render("setup", **setup(results)))
