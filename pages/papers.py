"""What each paper reports, beside what we measure."""

import streamlit as st

from hpner.ui import frame, state
from hpner.ui.papers import rerun, results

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
if paper == "high-precision":
    results.high_precision()
else:
    results.structure_regularization()
