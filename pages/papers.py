"""What each paper reports, beside what we measure."""

import streamlit as st

from hpner.ui import frame, state, widgets
from hpner.ui.papers import high_precision, rerun, structure_regularization

TITLES = {
    "high-precision": "High-precision structured SVMs (Arora et al., ACL 2019)",
    "structure-regularization": "Structure regularized learning for NER",
}

frame.enter()
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    bound = state.bound("paper", lambda paper: state.change(paper=paper, results=None))
    look = {"label_visibility": "collapsed", "format_func": TITLES.__getitem__, **bound}
    st.segmented_control("Paper", TITLES, required=True, **look)
    paper = state.current().paper
    rerun.menu(paper)
rerun.show_jobs(paper)
with widgets.explained():
    if paper == "high-precision":
        high_precision.show()
    else:
        structure_regularization.show()
