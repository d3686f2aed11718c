"""What recall do I get at this precision, by length, and with which errors?"""

import streamlit as st

from hpner.ui import frame, header, show, state
from hpner.ui.trade_off import fine_tuning, pins
from hpner.ui.trade_off.live import Live
from hpner.workflows.evaluation import mentions

frame.enter()
bench = header.show_all("trade_off")
selection = state.current()
if not bench.covering(selection.models or (), selection.split):
    st.info("Choose a model above.")
    pins.table(bench)
    st.stop()
header.read_split(bench)
with show.waiting("Decoding"):
    neutral = bench.neutral(selection, selection.type)
    bench.promised_recalls(selection)  # it may have to read dev, which needs the spinner
    live = Live(bench, neutral, bench.pinned(str(selection.split)))

left, right = st.columns([1, 3.4], gap="medium")
with left:
    live.sliders()
    show.way_to(
        "export",
        "Export a tagger at this precision",
        is_main=True,
        on_click=state.forget_export,
        width="stretch",
    )
    with st.container(horizontal=True):
        pins.menu(bench)
        fine_tuning.menu(bench)
with right:
    live.results()
fine_tuning.awaited()
pins.table(bench)
mentions.warm_up([outcome.model for outcome in neutral], neutral[0].split)
