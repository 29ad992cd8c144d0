"""The Run page: its tables, and the settings and prompts in force."""

import streamlit as st

from app.exhibits.run import TOPIC
from app.markup import render
from app.methods import setup
from app.study import Study
from app.views import controls, topic


def show(study: Study) -> None:
    controls.title(TOPIC.title, TOPIC.question)
    tab = controls.tab([*TOPIC.tabs, "Settings and prompts"])
    if tab in TOPIC.tabs:
        topic.exhibits(study, TOPIC.tabs[tab])
    else:
        st.html(render("setup", **setup(study)))
