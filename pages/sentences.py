"""What exactly went wrong, and where do the models disagree?"""

import streamlit as st

from hpner.evaluation.measures.search import search
from hpner.figures import alignment, tables
from hpner.ui import frame, header, sentences, show, state

frame.enter()
view = header.show_all("sentences", with_pins=True)
selection = state.current()
row = header.thresholds()
outcomes = header.compared(view, least=2 if selection.disagree else 1)
if row.toggle("Rank doubtful gold labels", key="doubts"):
    sentences.show_doubts(view, outcomes)
    st.stop()
names = [outcome.name for outcome in outcomes]
sentences.filters(view, names)

only = names.index(selection.only) if selection.only else None
hits = search(outcomes[0].split.sentences, [o.findings for o in outcomes], selection.query, only)
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(sentences.summary(hits))
    show.download(
        "Download CSV",
        "mentions",
        lambda: tables.matched_mentions(outcomes, hits, view.calibrations(outcomes)),
    )
    sentences.page_turner(hits)
    st.caption("Bold words match. ✕ is a false mention, and one struck out is under its threshold.")

if shown := sentences.one_page(hits):
    st.html("".join(alignment.sentence_html(i, outcomes, hits, view.palette) for i in shown))
else:
    st.info("No sentence matches all of these filters.")
