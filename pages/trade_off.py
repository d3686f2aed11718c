"""What recall do I get at this precision, by length, and with which errors?"""

import streamlit as st

from hpner.ui import frame, header, state, widgets
from hpner.ui.trade_off import fine_tuning, pins
from hpner.ui.trade_off.live import Live

frame.enter()
view = header.show_all("trade_off")
selection = state.current()
if not view.covering(selection.models or (), selection.split):
    st.info("Choose a model above.")
    pins.table(view)
    st.stop()
first_view = view.for_a_first_chart(selection)
header.read_split(first_view)
with widgets.waiting("Decoding"):
    live = Live(first_view)

left, right = st.columns([1, 3.4], gap="medium")
with left:
    live.sliders()
    look = {"on_click": state.forget_export, "width": "stretch"}
    widgets.page_button("export", "Export a tagger at this precision", is_main=True, **look)
    with st.container(horizontal=True):
        pins.menu(view)
        fine_tuning.menu(view)
with right:
    live.results()
if first_view.put_off:
    header.read_split(view)
    st.rerun()
fine_tuning.follow_awaited()
pins.table(view)
live.warm_up()
