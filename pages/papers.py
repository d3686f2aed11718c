"""What the paper reports, beside what we measure."""

import streamlit as st

from hpner.figures import papers, render
from hpner.figures.palette import Palette
from hpner.store import results as stored
from hpner.ui import charts, frame, show, state
from hpner.workflows.reproduction import paper

frame.enter()
listed = stored.listed()
if state.current().results not in (None, *listed):
    show.warning(f"There are no results named {state.current().results} here.")
    state.change(results=None)
state.write_address("address_papers")
left, right = st.columns([1, 3])
bound = state.bound("results", value=state.current().results or next(iter(listed)))
results = stored.read_results(listed[left.selectbox("Results", list(listed), **bound)])
shown = right.multiselect("Methods in Figure 2", papers.methods(results), paper.METHODS)
palette = Palette.of(papers.targets(results), papers.methods(results))

st.subheader("High-precision structured SVMs (Arora et al., ACL 2019)", anchor=False)
st.caption(show.literal(f"{papers.setup(results)} To run this on your own corpus, go to Train."))

st.subheader(
    "Figure 2: for each precision from 90 to 100, the setting that dev chooses", anchor=False
)
figures = papers.figure_2(results, shown, palette)
charts.show("papers", figures, render.names(palette, shown))
show.download("Download the points", "figure-2", lambda: papers.figure_2_points(results))

st.subheader("The paper's claims, its error analysis, and our additions", anchor=False)
st.caption("On test. Intervals come from resampling documents, and leave out the luck of the seed.")
show.table("claims", papers.claims(results), palette)

st.subheader("Table 1: untuned models on test", anchor=False)
show.table("table-1", papers.table_1(results), palette)

st.subheader("Table 2: recall by length at one precision on test", anchor=False)
st.caption(
    "Each method's nearest setting at or above it. Shares are each length's part of the gold."
)
show.table("table-2", papers.table_2(results), palette)

st.subheader("Every fine-tune, beside one model for all costs", anchor=False)
show.table("costs", papers.costs(results), palette)
