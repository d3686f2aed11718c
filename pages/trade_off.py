"""What recall do I get at this precision, by length, and with which errors?"""

import streamlit as st

from hpner.ui import choosing, controls, fine_tuning, frame, pins, state
from hpner.ui.live import Live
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
left, right = st.columns([1, 3.4], gap="medium")
live = Live(bench, neutral, pinned)
with left:
    live.sliders()
    if pins.buttons(bench):
        st.rerun()
with right:
    live.results()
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
