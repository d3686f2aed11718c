"""What each paper reports, beside what we measure."""

import streamlit as st

from hpner.ui import frame, papers, state

TITLES = {
    "high-precision": "High-precision structured SVMs (Arora et al., ACL 2019)",
    "structure-regularization": "Structure regularized learning for NER",
}

frame.enter()
bound = state.bound("paper", lambda paper: state.change(paper=paper, results=None))
look = {"label_visibility": "collapsed", "format_func": TITLES.__getitem__, **bound}
if st.segmented_control("Paper", TITLES, required=True, **look) == "high-precision":
    papers.high_precision()
else:
    papers.structure_regularization()
