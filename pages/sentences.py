"""What exactly went wrong, and where do the models disagree?"""

import streamlit as st

from hpner.analysis.search import search
from hpner.figures import alignment, tables
from hpner.ui import controls, filters, frame, show, state

frame.enter()
bench = controls.header("sentences", with_pins=True)
selection = state.current()
outcomes = controls.compared(bench, least=2 if selection.disagree else 1)
if st.toggle("Rank the gold labels that are likeliest to be wrong", key="doubts"):
    filters.show_doubts(bench, outcomes)
    st.stop()
names = [outcome.name for outcome in outcomes]
filters.show(bench, names)

only = names.index(selection.only) if selection.only else None
hits = search(outcomes[0].split.sentences, [o.findings for o in outcomes], selection.query, only)
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(filters.summary(hits))
    show.download(
        "Download CSV",
        "mentions",
        lambda: tables.matched_mentions(outcomes, hits, bench.calibrations(outcomes)),
    )
    shown = filters.one_page(hits)

if shown:
    st.caption(
        "Bold words match the filters. ✕ is a false mention; one struck out is under its threshold."
    )
    st.html("".join(alignment.sentence_html(i, outcomes, hits, bench.palette) for i in shown))
else:
    st.info("No sentence matches all of these filters.")
