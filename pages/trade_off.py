"""What recall do I get at this precision, by length, and with which errors?"""

import streamlit as st

from hpner.figures import bars, curves, render, tables
from hpner.ui import charts, choosing, controls, fine_tuning, frame, pins, show, sliders, state
from hpner.workflows import mentions

frame.enter()
bench = controls.header("trade_off")
if not bench.covering(state.current().models or (), state.current().split):
    st.info("Choose a model above.")
    pins.table(bench)
    st.stop()
with st.spinner("Tagging this split"):
    neutral = bench.neutral(state.current(), state.current().type)
    pinned = bench.pinned(str(state.current().split))


@st.fragment
def follow_the_sliders() -> None:
    selection, palette = state.current(), bench.palette
    type_, wanted = selection.type or None, selection.precision / 100
    outcomes = bench.live(selection, focus=type_)
    left, right = st.columns([1, 3.4], gap="medium")
    with right:
        figures = [
            curves.precision_recall(outcomes, type_, wanted, palette, neutral=neutral, pins=pinned),
            bars.recall_by_length(outcomes, type_, palette),
            bars.error_kinds(outcomes, type_, palette),
        ]
        legend = render.legend([*outcomes, *pinned], type_, palette)
        charts.show("trade-off", figures, legend, matched=False)
        points = tables.operating_points(outcomes, type_, wanted)
        with show.table("operating-points", points, palette):
            show.download("Download the curves", "curves", lambda: tables.curves(outcomes, type_))
    with left:
        sliders.show(bench)
        if pins.buttons(bench):
            st.rerun()
    state.write_address("address_while_dragging")


follow_the_sliders()
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button("Export a tagger that keeps this precision", type="primary"):
        st.switch_page("pages/export.py")
    st.caption(
        "Bands and small figures are 95% intervals. A threshold read off a curve often misses."
    )
fine_tuning.button(bench)
fine_tuning.awaited()
choosing.pin_by_f_beta(bench)
pins.table(bench)
mentions.warm_up([outcome.model for outcome in neutral], neutral[0].split)
